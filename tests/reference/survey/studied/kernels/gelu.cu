__global__ void by_erf(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i] / 4 - 1;
  y[i] = 0.5f * v * (1 + erff(v * 0.70711f));
}
__global__ void by_tanh(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i] / 4 - 1;
  y[i] = 0.5f * v * (1 + tanhf(0.79788f * (v + 0.044715f * v * v * v)));
}
__global__ void by_sigmoid(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i] / 4 - 1;
  y[i] = __fdividef(v, 1 + __expf(-1.702f * v));
}
