__global__ void choose(const int* kind, float* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = y[i];
  switch (kind[i]) {
    case 0:
      for (int k = 0; k < rounds; ++k) v = v * 0.5f + 1;
      break;
    case 1:
      for (int k = 0; k < rounds; ++k) v = __cosf(v);
      break;
    case 2:
      for (int k = 0; k < rounds; ++k) v = sqrtf(v + 2);
      break;
    default: v = -v;
  }
  y[i] = v;
}
