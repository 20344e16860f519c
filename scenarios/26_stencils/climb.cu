// A thread climbs a column of 8 cells.
__global__ void spread(
    const float* __restrict__ in,
    float* __restrict__ out, int n) {
  int x = 1 + blockIdx.x * 8 + threadIdx.x;
  int y = 1 + blockIdx.y * 8 + threadIdx.y;
  int z = 1 + blockIdx.z * 8;
  int i = (z * n + y) * n + x;
  float below = in[i - n * n], here = in[i];
  for (int k = 0; k < 8; ++k) {
    float above = in[i + n * n];
    float sum = 2 * here
        + in[i - 1] + in[i + 1]
        + in[i - n] + in[i + n]
        + below + above;
    out[i] = sum / 8;
    below = here;
    here = above;
    i += n * n;
  }
}
