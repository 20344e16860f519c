__global__ void in_registers(const float* a, float* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float best[4] = {};
  for (int k = 0; k < length; ++k) {
    float v = a[k * gridDim.x * blockDim.x + i];
    for (int j = 0; j < 4; ++j) {
      float larger = fmaxf(best[j], v);
      v = fminf(best[j], v);
      best[j] = larger;
    }
  }
  for (int j = 0; j < 4; ++j) out[4 * i + j] = best[j];
}

__global__ void in_place(const float* a, float* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float* best = out + 4 * i;
  for (int k = 0; k < length; ++k) {
    float v = a[k * gridDim.x * blockDim.x + i];
    if (v <= best[3]) continue;
    int j = 3;
    for (; j > 0 && best[j - 1] < v; --j) best[j] = best[j - 1];
    best[j] = v;
  }
}
