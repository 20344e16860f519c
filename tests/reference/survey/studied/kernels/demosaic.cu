__device__ uchar3 colour_at(const unsigned char* raw, int x, int y, int n) {
  const unsigned char* cell = raw + y / 2 * 2 * n + x / 2 * 2;
  return make_uchar3(cell[0], (cell[1] + cell[n]) / 2, cell[n + 1]);
}

__global__ void three_bytes(const unsigned char* raw, uchar3* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = colour_at(raw, x, y, n);
}

__global__ void four_bytes(const unsigned char* raw, uchar4* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  uchar3 c = colour_at(raw, x, y, n);
  out[y * n + x] = make_uchar4(c.x, c.y, c.z, 255);
}
