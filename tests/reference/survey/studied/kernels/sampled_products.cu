// The entries of U V' at the given places; a row of either has 32 numbers.
__global__ void thread_entry(const int2* places, const float* u, const float* v, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int2 p = places[i];
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += u[p.x * 32 + k] * v[p.y * 32 + k];
  out[i] = sum;
}

__global__ void eight_lanes(const int2* places, const float4* u, const float4* v, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int2 p = places[i / 8];
  float4 a = u[p.x * 8 + i % 8], b = v[p.y * 8 + i % 8];
  float sum = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step, 8);
  if (i % 8 == 0) out[i / 8] = sum;
}
