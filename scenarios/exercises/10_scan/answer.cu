// All read before any writes. A row starts at
// its running total, less its own length.
__global__ void find_starts(
    const int* lengths, int* starts, int n) {
  __shared__ int s[256];
  int t = threadIdx.x;
  int own = t < n ? lengths[t] : 0;
  s[t] = own;
  for (int gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    int earlier = t >= gap ? s[t - gap] : 0;
    __syncthreads();
    s[t] += earlier;
  }
  if (t < n) starts[t] = s[t] - own;
}
