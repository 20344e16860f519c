template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

template <typename T>
__device__ T block_sum(T v) {
  __shared__ T of_warp[32];
  int lane = threadIdx.x % 32;
  v = warp_sum(v);
  if (lane == 0) of_warp[threadIdx.x / 32] = v;
  __syncthreads();
  v = lane < blockDim.x / 32 ? of_warp[lane] : 0;
  __syncthreads();
  return warp_sum(v);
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

__device__ float huber(float d) { return fabsf(d) < 1 ? 0.5f * d * d : fabsf(d) - 0.5f; }

__global__ void warp_atomics(const float* a, const float* b, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = warp_sum(i < n ? huber(a[i] - b[i]) : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void block_atomics(const float* a, const float* b, float* total, int n) {
  __shared__ float scratch[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = tree_sum(i < n ? huber(a[i] - b[i]) : 0, scratch);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void fours(const float4* a, const float4* b, float* total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 4; i += gridDim.x * blockDim.x) {
    float4 p = a[i], q = b[i];
    sum += huber(p.x - q.x) + huber(p.y - q.y) + huber(p.z - q.z) + huber(p.w - q.w);
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}
