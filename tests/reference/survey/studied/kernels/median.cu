__global__ void by_insertion(const float* x, float* y, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float w[16];
  for (int k = 0; k < width; ++k) {
    float v = x[i + k];
    int j = k;
    for (; j > 0 && w[j - 1] > v; --j) w[j] = w[j - 1];
    w[j] = v;
  }
  y[i] = w[width / 2];
}
__global__ void by_network(const float* x, float* y, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float w[9];
  for (int k = 0; k < 9; ++k) w[k] = x[i + k];
  for (int k = 0; k < 9; ++k)
    for (int j = k % 2; j < 8; j += 2) {
      float low = fminf(w[j], w[j + 1]);
      w[j + 1] = fmaxf(w[j], w[j + 1]);
      w[j] = low;
    }
  y[i] = w[4];
}
