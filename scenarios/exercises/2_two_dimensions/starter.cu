// Mirrors a picture, left to right. It
// is stored one row after another.
//
// The grid and its blocks have an x and
// a y, but only the top row is done.
// Give each thread its own pixel.
__global__ void mirror(const int* in,
    int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (x < width && blockIdx.y == 0
      && threadIdx.y == 0) {
    out[x] = in[width - 1 - x];
  }
}
