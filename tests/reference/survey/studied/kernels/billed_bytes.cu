// Total size of objects, each rounded up to whole storage blocks
using u64 = unsigned long long;

template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void per_thread(const u64* sizes, u64* total, int n, unsigned unit) {
  u64 sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += (sizes[i] + unit - 1) / unit * unit;
  atomicAdd(total, sum);
}

__global__ void masked(const ulonglong2* sizes, u64* total, int n, unsigned unit) {
  __shared__ u64 block_total;
  if (threadIdx.x == 0) block_total = 0;
  __syncthreads();
  u64 sum = 0, low = unit - 1;
  n /= 2;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    ulonglong2 s = sizes[i];
    sum += ((s.x + low) & ~low) + ((s.y + low) & ~low);
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(&block_total, sum);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, block_total);
}
