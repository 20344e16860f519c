// Counts each letter from a to z.
__global__ void count(const char* book,
    int* counts, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  for (; i < n; i += gridDim.x * 256) {
    int bin = book[i] - 'a';
    if (bin >= 0 && bin < 26)
      atomicAdd(&counts[bin], 1);
  }
}
