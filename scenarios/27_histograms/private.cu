// Each block counts in a copy of its own.
__global__ void count(const char* book,
    int* counts, int n) {
  __shared__ int own[26];
  int t = threadIdx.x;
  if (t < 26) own[t] = 0;
  __syncthreads();
  int i = blockIdx.x * 256 + t;
  for (; i < n; i += gridDim.x * 256) {
    int bin = book[i] - 'a';
    if (bin >= 0 && bin < 26)
      atomicAdd(&own[bin], 1);
  }
  __syncthreads();
  if (t < 26) atomicAdd(&counts[t], own[t]);
}
