__global__ void mirror(const int* in, int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width || blockIdx.y != 0 || threadIdx.y != 0) return;
  for (int y = 0; y < height; ++y) out[y * width + x] = in[y * width + width - 1 - x];
}
