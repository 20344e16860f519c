__global__ void by_remainder(const unsigned* a, unsigned* out) {
  __shared__ unsigned part[512];
  int t = threadIdx.x;
  part[t] = a[blockIdx.x * blockDim.x + t];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (t % (2 * step) == 0) part[t] *= part[t + step];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void by_halves(const unsigned* a, unsigned* out) {
  __shared__ unsigned part[512];
  int t = threadIdx.x;
  part[t] = a[blockIdx.x * blockDim.x + t];
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) part[t] *= part[t + step];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void in_global(unsigned* a, unsigned* out) {
  unsigned* part = a + blockIdx.x * blockDim.x;
  int t = threadIdx.x;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) part[t] *= part[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
