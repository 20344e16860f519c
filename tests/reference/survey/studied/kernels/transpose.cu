__global__ void rows_in(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[x * n + y] = a[y * n + x];
}
__global__ void rows_out(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[y * n + x] = a[x * n + y];
}
template <int Pad>
__global__ void tiled(const float* a, float* b, int n) {
  __shared__ float s[32][32 + Pad];
  int tx = threadIdx.x, x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int k = 0; k < 32; k += 8) s[threadIdx.y + k][tx] = a[(y + threadIdx.y + k) * n + x + tx];
  __syncthreads();
  for (int k = 0; k < 32; k += 8) b[(x + threadIdx.y + k) * n + y + tx] = s[tx][threadIdx.y + k];
}
