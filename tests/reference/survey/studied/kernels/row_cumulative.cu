__global__ void thread_row(const float* __restrict__ in, float* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) out[i * n + k] = sum += in[i * n + k];
}

__global__ void block_row(const float* in, float* out, int n) {
  __shared__ float s[2][128];
  int t = threadIdx.x, side = 0;
  s[0][t] = in[blockIdx.x * n + t];
  for (int step = 1; step < n; step *= 2, side ^= 1) {
    __syncthreads();
    s[side ^ 1][t] = t >= step ? s[side][t] + s[side][t - step] : s[side][t];
  }
  out[blockIdx.x * n + t] = s[side][t];
}

__global__ void warp_row(const float* in, float* out, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float carry = 0;
  for (int k = lane; k < n; k += 32) {
    float v = in[row * n + k];
    for (int step = 1; step < 32; step *= 2) {
      float before = __shfl_up_sync(~0u, v, step);
      if (lane >= step) v += before;
    }
    out[row * n + k] = carry + v;
    carry += __shfl_sync(~0u, v, 31);
  }
}
