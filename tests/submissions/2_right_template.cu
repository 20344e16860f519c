template <typename Pixel>
__global__ void mirror(const Pixel* in, Pixel* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + width - 1 - x] + Pixel(0);
}
