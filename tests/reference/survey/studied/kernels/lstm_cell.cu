template <bool kIsFast>
__global__ void step(const float* gates, float* cell, float* hidden, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto sigmoid = [](float v) { return kIsFast ? __fdividef(1, 1 + __expf(-v)) : 1 / (1 + expf(-v)); };
  cell[i] = sigmoid(gates[i]) * cell[i] + sigmoid(gates[n + i]) * tanhf(gates[2 * n + i]);
  hidden[i] = sigmoid(gates[3 * n + i]) * tanhf(cell[i]);
}
