#define THREADS 256
__global__ void reduce(const int* in, int* partial, unsigned n) {
  __shared__ int s[THREADS];
  unsigned t = threadIdx.x, i = blockIdx.x * (blockDim.x * 2) + t;
  s[t] = (i < n ? in[i] : 0) + (i + blockDim.x < n ? in[i + blockDim.x] : 0);
  for (unsigned gap = THREADS / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap) s[t] += s[t + gap];
  }
  if (t == 0) partial[blockIdx.x] = s[0];
}
