__global__ void along_rows(int* d, int n, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int through = d[y * n + k] + d[k * n + x];
  if (through < d[y * n + x]) d[y * n + x] = through;
}

__global__ void down_columns(int* d, int n, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int through = d[x * n + k] + d[k * n + y];
  if (through < d[x * n + y]) d[x * n + y] = through;
}
