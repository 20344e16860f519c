__global__ void thread_row(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = 0;
  for (int k = 0; k < n; ++k) v += x[i * n + k];
  y[i] = v;
}
__global__ void warp_row(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = 0;
  for (int k = i % 32; k < n; k += 32) v += x[i / 32 * n + k];
  v = __reduce_add_sync(0xffffffff, v);
  if (i % 32 == 0) y[i / 32] = v;
}
