// Each row is loaded once, and then moves
// from `below` to `here` to `above`.
__global__ void smooth(const float* in,
    float* out, int width, int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  if (x >= width) return;
  float above = in[x];
  float here = in[width + x];
  for (int y = 1; y < height - 1; ++y) {
    float below = in[(y + 1) * width + x];
    out[y * width + x] =
        (above + 2 * here + below) / 4;
    above = here;
    here = below;
  }
}
