__global__ void thread_score(const float* q, const float* k, float* s, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > y) return;
  float sum = 0;
  for (int d = 0; d < 64; ++d) sum += q[y * 64 + d] * k[x * 64 + d];
  s[y * n + x] = sum / 8;
}

__global__ void in_fours(const float4* q, const float4* k, float* s, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > y) return;
  float sum = 0;
  for (int d = 0; d < 16; ++d) {
    float4 a = q[y * 16 + d], b = k[x * 16 + d];
    sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  s[y * n + x] = sum / 8;
}
