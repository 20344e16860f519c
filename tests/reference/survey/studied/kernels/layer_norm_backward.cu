template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

template <typename T>
__device__ T tree_sum(T v, T* scratch) {
  scratch[threadIdx.x] = v;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) scratch[threadIdx.x] += scratch[threadIdx.x + step];
    __syncthreads();
  }
  return scratch[0];
}

__global__ void block_row(const float* normed, const float* dy, const float* gain, const float* scale, float* dx,
                          int n) {
  __shared__ float first[128], second[128];
  int base = blockIdx.x * n;
  float plain = 0, weighted = 0;
  for (int k = threadIdx.x; k < n; k += blockDim.x) {
    float g = dy[base + k] * gain[k];
    plain += g;
    weighted += g * normed[base + k];
  }
  plain = tree_sum(plain, first) / n;
  weighted = tree_sum(weighted, second) / n;
  for (int k = threadIdx.x; k < n; k += blockDim.x)
    dx[base + k] = scale[blockIdx.x] * (dy[base + k] * gain[k] - plain - normed[base + k] * weighted);
}

template <int WIDTH>
__global__ void in_registers(const float* normed, const float* dy, const float* gain, const float* scale, float* dx) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float g[WIDTH / 32], h[WIDTH / 32], plain = 0, weighted = 0;
#pragma unroll
  for (int k = 0; k < WIDTH / 32; ++k) {
    g[k] = dy[row * WIDTH + k * 32 + lane] * gain[k * 32 + lane];
    h[k] = normed[row * WIDTH + k * 32 + lane];
    plain += g[k];
    weighted += g[k] * h[k];
  }
  plain = warp_sum(plain) / WIDTH;
  weighted = warp_sum(weighted) / WIDTH;
  float s = scale[row];
#pragma unroll
  for (int k = 0; k < WIDTH / 32; ++k) dx[row * WIDTH + k * 32 + lane] = s * (g[k] - plain - h[k] * weighted);
}
