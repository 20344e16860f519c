// Histogram with four buckets for each power of two
__device__ int bucket(unsigned v) {
  if (v < 4) return v;
  int power = 31 - __clz(v);
  return (power - 1) * 4 + (v >> (power - 2) & 3);
}

__global__ void per_block(const unsigned* micros, unsigned* counts, int n) {
  __shared__ unsigned own[128];
  if (threadIdx.x < 128) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[bucket(micros[i])], 1);
  __syncthreads();
  if (threadIdx.x < 128 && own[threadIdx.x]) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void per_warp(const uint4* micros, unsigned* counts, int n) {
  __shared__ unsigned own[8][128];
  unsigned* mine = own[threadIdx.x / 32];
  for (int b = threadIdx.x % 32; b < 128; b += 32) mine[b] = 0;
  __syncwarp();
  n /= 4;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    uint4 v = micros[i];
    atomicAdd(mine + bucket(v.x), 1), atomicAdd(mine + bucket(v.y), 1);
    atomicAdd(mine + bucket(v.z), 1), atomicAdd(mine + bucket(v.w), 1);
  }
  __syncthreads();
  if (threadIdx.x >= 128) return;
  unsigned sum = 0;
  for (int w = 0; w < 8; ++w) sum += own[w][threadIdx.x];
  if (sum) atomicAdd(&counts[threadIdx.x], sum);
}
