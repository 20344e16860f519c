__device__ float partial(const float* a, const float* b, int n, int depth, int begin, int end) {
  __shared__ float left[16][16], right[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int base = begin; base < end; base += 16) {
    left[ty][tx] = a[y * depth + base + tx];
    right[ty][tx] = b[(base + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  return sum;
}

__global__ void whole(const float* a, const float* b, float* c, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  c[y * n + x] = partial(a, b, n, depth, 0, depth);
}

__global__ void split(const float* a, const float* b, float* c, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int share = depth / gridDim.z;
  atomicAdd(&c[y * n + x], partial(a, b, n, depth, blockIdx.z * share, (blockIdx.z + 1) * share));
}
