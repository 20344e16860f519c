// The longest pause between the events of a log.
__global__ void every_thread(const long long* times, unsigned* longest, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMax(longest, unsigned(times[i + 1] - times[i]));
}

__global__ void tree(const long long* times, unsigned* longest, int n) {
  __shared__ unsigned parts[1024];
  unsigned best = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    best = max(best, unsigned(times[i + 1] - times[i]));
  parts[threadIdx.x] = best;
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    __syncthreads();
    if (threadIdx.x < d) parts[threadIdx.x] = max(parts[threadIdx.x], parts[threadIdx.x + d]);
  }
  if (threadIdx.x == 0) atomicMax(longest, parts[0]);
}
