__global__ void direct(const float* a, const float* b, const float* bias, float* c, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = bias[x];
  for (int k = 0; k < depth; ++k) sum += a[y * depth + k] * b[k * n + x];
  c[y * n + x] = fmaxf(sum, 0);
}

template <int kSide>
__global__ void tiled(const float* a, const float* b, const float* bias, float* c, int n, int depth) {
  __shared__ float left[kSide][kSide], right[kSide][kSide];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = bias[x];
  for (int first = 0; first < depth; first += kSide) {
    left[threadIdx.y][threadIdx.x] = a[y * depth + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < kSide; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[y * n + x] = fmaxf(sum, 0);
}
