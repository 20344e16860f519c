__global__ void thread_row(const double* a, const double* x, double* next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int k = 0; k < n; ++k)
    if (k != i) sum += a[i * n + k] * x[k];
  next[i] = (1 - sum) / a[i * n + i];
}

__global__ void block_row(const double* a, const double* x, double* next, int n) {
  __shared__ double part[128];
  int i = blockIdx.x, t = threadIdx.x;
  double sum = 0;
  for (int k = t; k < n; k += 128)
    if (k != i) sum += a[i * n + k] * x[k];
  part[t] = sum;
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) part[t] += part[t + step];
  }
  if (t == 0) next[i] = (1 - part[0]) / a[i * n + i];
}
