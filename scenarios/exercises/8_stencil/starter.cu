// A thread walks down one column, and
// blends each cell with those above and
// below it. There are at least 3 rows.
//
// The result is right, but each cell is
// loaded three times. Keep values in
// variables, and load each only once.
__global__ void smooth(const float* in,
    float* out, int width, int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  if (x >= width) return;
  for (int y = 1; y < height - 1; ++y) {
    float above = in[(y - 1) * width + x];
    float here = in[y * width + x];
    float below = in[(y + 1) * width + x];
    out[y * width + x] =
        (above + 2 * here + below) / 4;
  }
}
