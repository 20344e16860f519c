// One load, and then much arithmetic.
__global__ void crunch(const float* in,
    float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float c = in[i], x = 0;
#pragma unroll 32
  for (int k = 0; k < 512; ++k)
    x = fmaf(x, x, c);
  out[i] = x;
}
