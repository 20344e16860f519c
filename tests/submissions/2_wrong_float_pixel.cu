__global__ void mirror(const int* in, int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float pixel = in[y * width + x];
  out[y * width + width - 1 - x] = pixel;
}
