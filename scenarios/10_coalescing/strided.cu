// Doubles every `stride`-th element.
__global__ void pick(const float* in,
    float* out, int stride, int offset) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[i * stride + offset];
  out[i] = 2 * x;
}
