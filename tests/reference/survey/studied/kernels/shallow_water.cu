// A finite-volume step in one dimension; a cell holds depth and momentum.
__device__ float2 flux(float2 l, float2 r) {
  float ul = l.y / l.x, ur = r.y / r.x;
  float fastest = fmaxf(fabsf(ul) + sqrtf(9.81f * l.x), fabsf(ur) + sqrtf(9.81f * r.x));
  return make_float2(0.5f * (l.y + r.y - fastest * (r.x - l.x)),
                     0.5f * (l.y * ul + r.y * ur + 4.905f * (l.x * l.x + r.x * r.x) - fastest * (r.y - l.y)));
}

__global__ void both_faces(const float2* in, float2* out, int n, float rate) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 c = in[i + 1], left = flux(in[i], c), right = flux(c, in[i + 2]);
  out[i] = make_float2(c.x - rate * (right.x - left.x), c.y - rate * (right.y - left.y));
}

__global__ void shared_faces(const float2* in, float2* out, int n, float rate) {
  __shared__ float2 face[192];
  int t = threadIdx.x, i = blockIdx.x * 191 + t;
  float2 c = {};
  if (i <= n) {
    c = in[i + 1];
    face[t] = flux(in[i], c);
  }
  __syncthreads();
  if (t < 191 && i < n)
    out[i] = make_float2(c.x - rate * (face[t + 1].x - face[t].x), c.y - rate * (face[t + 1].y - face[t].y));
}
