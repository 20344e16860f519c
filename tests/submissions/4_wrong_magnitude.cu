__global__ void square(const float* in, float* out, int n) {
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += 128) out[i] = in[i] * fabsf(in[i]);
}
