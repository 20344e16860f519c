__global__ void direct(const int* a, int* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[x * n + n - 1 - y] = a[y * n + x];
}
__global__ void staged(const int* a, int* b, int n) {
  __shared__ int s[16][17];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  s[threadIdx.y][threadIdx.x] = a[y * n + x];
  __syncthreads();
  b[(blockIdx.x * 16 + threadIdx.y) * n + n - 16 - blockIdx.y * 16 + threadIdx.x] = s[15 - threadIdx.x][threadIdx.y];
}
