__global__ void direct(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[y * n + x] = (a[y * n + x] + a[x * n + y]) / 2;
}

__global__ void staged(const float* a, float* b, int n) {
  __shared__ float tile[16][17];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = a[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x];
  __syncthreads();
  b[y * n + x] = (a[y * n + x] + tile[threadIdx.x][threadIdx.y]) / 2;
}
