// C = A times the transpose of B.
__global__ void direct(const float* a, const float* b, float* c, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[y * depth + k] * b[x * depth + k];
  c[y * n + x] = sum;
}

template <int PAD>
__global__ void tiled(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ float left[16][16], right[16][16 + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int base = 0; base < depth; base += 16) {
    left[ty][tx] = a[row * depth + base + tx];
    right[ty][tx] = b[(blockIdx.x * 16 + ty) * depth + base + tx];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[tx][k];
    __syncthreads();
  }
  c[row * n + blockIdx.x * 16 + tx] = sum;
}
