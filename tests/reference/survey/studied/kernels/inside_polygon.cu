// Counts the edges that a ray from each point crosses.
__global__ void dividing(const float2* points, const float2* corners, unsigned char* inside, int sides, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 p = points[i];
  bool odd = false;
  for (int k = 0; k < sides; ++k) {
    float2 a = corners[k], b = corners[(k + 1) % sides];
    if ((a.y > p.y) == (b.y > p.y)) continue;
    float meets = a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x);
    if (meets > p.x) odd = !odd;
  }
  inside[i] = odd;
}

__global__ void stored_slopes(const float2* points, const float2* corners, unsigned char* inside, int sides, int n) {
  extern __shared__ float4 edges[];
  for (int k = threadIdx.x; k < sides; k += blockDim.x) {
    float2 a = corners[k], b = corners[(k + 1) % sides];
    edges[k] = make_float4(a.x, a.y, b.y, a.y == b.y ? 0 : (b.x - a.x) / (b.y - a.y));
  }
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 p = points[i];
  int odd = 0;
  for (int k = 0; k < sides; ++k) {
    float4 e = edges[k];
    odd ^= ((e.y > p.y) != (e.z > p.y)) & (e.x + (p.y - e.y) * e.w > p.x);
  }
  inside[i] = odd;
}
