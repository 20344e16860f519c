__global__ void time_first(const float* x, const float* gate, float* h, int steps, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float state = 0;
  for (int t = 0; t < steps; ++t) h[t * width + i] = state = gate[t * width + i] / 8 * state + x[t * width + i];
}

__global__ void time_last(const float* x, const float* gate, float* h, int steps, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float state = 0;
  for (int t = 0; t < steps; ++t) h[i * steps + t] = state = gate[i * steps + t] / 8 * state + x[i * steps + t];
}
