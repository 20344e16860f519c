// The length of each sequencing read up to its first base of poor quality.
__global__ void thread_read(const unsigned char* quality, int* kept, int least, int length, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int k = 0;
  while (k < length && quality[i * length + k] >= least) ++k;
  kept[i] = k;
}

__global__ void warp_read(const unsigned char* quality, int* kept, int least, int length, int n) {
  int read = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32, end = length;
  if (read >= n) return;
  for (int first = 0; first < length; first += 32) {
    unsigned poor = __ballot_sync(~0u, first + lane < length && quality[read * length + first + lane] < least);
    if (poor) {
      end = first + __ffs(poor) - 1;
      break;
    }
  }
  if (lane == 0) kept[read] = end;
}
