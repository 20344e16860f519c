// Doubles every `stride`-th element.
__global__ void pick(const float* in,
    float* out, int n, int stride) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    float x = in[i * stride];
    out[i] = 2 * x;
  }
}
