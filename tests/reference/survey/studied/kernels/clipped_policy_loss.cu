// Sum of the clipped policy loss over recorded steps, and how many steps were clipped
struct __align__(16) Step { float old_log, new_log, advantage, weight; };

template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ float loss(Step s, int& clipped) {
  float ratio = expf((s.new_log - s.old_log) * 0.1f), kept = fminf(fmaxf(ratio, 0.8f), 1.2f);
  clipped += kept != ratio;
  return -s.weight * fminf(ratio * s.advantage, kept * s.advantage);
}

__global__ void per_block(const Step* steps, float* total, int* count, int n) {
  __shared__ float parts[512];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int clipped = 0;
  parts[threadIdx.x] = i < n ? loss(steps[i], clipped) : 0;
  clipped = __syncthreads_count(clipped);
  for (int d = 256; d > 0; d /= 2) {
    if (threadIdx.x < d) parts[threadIdx.x] += parts[threadIdx.x + d];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(total, parts[0]), atomicAdd(count, clipped);
}

__global__ void striding(const Step* steps, float* total, int* count, int n) {
  float sum = 0;
  int clipped = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += loss(steps[i], clipped);
  sum = warp_sum(sum), clipped = warp_sum(clipped);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum), atomicAdd(count, clipped);
}
