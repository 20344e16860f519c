// Rows lie end to end. Find where each
// starts: lengths 3, 1, 2 give 0, 3, 4.
// There is one block, of 256 threads.
//
// This scan has a race. And it counts a
// row's own length in. Mend both.
__global__ void find_starts(
    const int* lengths, int* starts, int n) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = t < n ? lengths[t] : 0;
  for (int gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    if (t >= gap) s[t] += s[t - gap];
  }
  if (t < n) starts[t] = s[t];
}
