__global__ void largest(const float* a, float* b, int n, int size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = -1e30f;
  for (int p = 0; p < size; ++p)
    for (int q = 0; q < size; ++q) v = fmaxf(v, a[(y * size + p) * n * size + x * size + q]);
  b[y * n + x] = v;
}
