// Each term is loaded once, and then serves
// all four of the thread's points.
__global__ void evaluate(const float* terms,
    const float* in, float* out, int count) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x[4], y[4] = {};
  for (int p = 0; p < 4; ++p)
    x[p] = in[i + 64 * p];
  for (int k = 0; k < count; ++k) {
    float term = terms[k];
    for (int p = 0; p < 4; ++p)
      y[p] = y[p] * x[p] + term;
  }
  for (int p = 0; p < 4; ++p)
    out[i + 64 * p] = y[p];
}
