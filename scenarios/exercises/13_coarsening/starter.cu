// Works out a polynomial at many points.
// A block has 64 threads, and 256 points.
//
// The result is right, but a thread loads
// every term again for each of its four
// points. Let one load serve all four.
__global__ void evaluate(const float* terms,
    const float* in, float* out, int count) {
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int p = 0; p < 4; ++p) {
    float x = in[i + 64 * p], y = 0;
    for (int k = 0; k < count; ++k)
      y = y * x + terms[k];
    out[i + 64 * p] = y;
  }
}
