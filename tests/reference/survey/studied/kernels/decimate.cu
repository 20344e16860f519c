// Filters a complex signal with 32 taps and keeps every fourth sample.
__global__ void direct(const float2* in, const float* taps, float2* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 sum = {0, 0};
  for (int k = 0; k < 32; ++k) {
    sum.x += taps[k] * in[4 * i + k].x;
    sum.y += taps[k] * in[4 * i + k].y;
  }
  out[i] = sum;
}

__global__ void by_phase(const float2* in, const float* taps, float2* out) {
  __shared__ float2 phases[4][140];
  __shared__ float weights[32];
  int t = threadIdx.x;
  if (t < 32) weights[t] = taps[t];
  for (int k = t; k < 512 + 28; k += 128) phases[k % 4][k / 4] = in[blockIdx.x * 512 + k];
  __syncthreads();
  float2 sum = {0, 0};
  for (int k = 0; k < 32; ++k) {
    float2 v = phases[k % 4][t + k / 4];
    sum.x += weights[k] * v.x;
    sum.y += weights[k] * v.y;
  }
  out[blockIdx.x * 128 + t] = sum;
}
