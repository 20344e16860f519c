// The smallest cell width over speed in each block.
__global__ void interleaved(const float* width, const float* speed, float* least) {
  extern __shared__ float s[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  s[t] = width[i] / speed[i];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (t % (2 * step) == 0) s[t] = fminf(s[t], s[t + step]);
  }
  if (t == 0) least[blockIdx.x] = s[0];
}

__global__ void sequential(const float* width, const float* speed, float* least) {
  extern __shared__ float s[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  s[t] = width[i] / speed[i];
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) s[t] = fminf(s[t], s[t + step]);
  }
  if (t == 0) least[blockIdx.x] = s[0];
}

__global__ void last_warp(const float* width, const float* speed, float* least) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * 512 + t;
  s[t] = fminf(width[i] / speed[i], width[i + 256] / speed[i + 256]);
  __syncthreads();
  for (int step = 128; step >= 32; step /= 2) {
    if (t < step) s[t] = fminf(s[t], s[t + step]);
    __syncthreads();
  }
  if (t >= 32) return;
  float v = s[t];
  for (int step = 16; step > 0; step /= 2) v = fminf(v, __shfl_down_sync(~0u, v, step));
  if (t == 0) least[blockIdx.x] = v;
}
