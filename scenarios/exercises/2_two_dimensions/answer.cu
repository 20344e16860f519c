// Row y starts y * width elements in.
__global__ void mirror(const int* in,
    int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  int y = blockIdx.y * blockDim.y
        + threadIdx.y;
  if (x < width && y < height) {
    int row = y * width;
    out[row + x] = in[row + width - 1 - x];
  }
}
