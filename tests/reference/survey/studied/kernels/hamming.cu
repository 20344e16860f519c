__global__ void thread_pair(const unsigned* a, const unsigned* b, int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int bits = 0;
  for (int w = 0; w < 16; ++w) bits += __popc(a[y * 16 + w] ^ b[x * 16 + w]);
  out[y * n + x] = bits;
}

__global__ void staged(const unsigned* a, const unsigned* b, int* out, int n) {
  __shared__ unsigned left[16][17], right[16][17];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  left[threadIdx.y][threadIdx.x] = a[y * 16 + threadIdx.x];
  right[threadIdx.y][threadIdx.x] = b[(blockIdx.x * 16 + threadIdx.y) * 16 + threadIdx.x];
  __syncthreads();
  int bits = 0;
  for (int w = 0; w < 16; ++w) bits += __popc(left[threadIdx.y][w] ^ right[threadIdx.x][w]);
  out[y * n + x] = bits;
}
