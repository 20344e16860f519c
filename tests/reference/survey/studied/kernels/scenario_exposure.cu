// Positive exposure of a book of positions in each price scenario, in double precision
template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ double exposure(const double* amount, const double* price, int i, int n) {
  return fmax(amount[i] * (price[blockIdx.y * n + i] - 100), 0.0);
}

__global__ void per_thread(const double* amount, const double* price, double* total, int n) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += exposure(amount, price, i, n);
  atomicAdd(total + blockIdx.y, sum);
}

__global__ void per_warp(const double* amount, const double* price, double* total, int n) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += exposure(amount, price, i, n);
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(total + blockIdx.y, sum);
}

__global__ void per_block(const double* amount, const double* price, double* total, int n) {
  __shared__ double parts[32];
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += exposure(amount, price, i, n);
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < blockDim.x / 32 ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total + blockIdx.y, sum);
}
