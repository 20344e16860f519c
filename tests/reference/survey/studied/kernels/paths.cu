__global__ void relax(int* d, int n, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int via = d[y * n + k] + d[k * n + x];
  if (via < d[y * n + x]) d[y * n + x] = via;
}
__global__ void always(int* d, int n, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x != k && y != k) d[y * n + x] = min(d[y * n + x], d[y * n + k] + d[k * n + x]);
}
