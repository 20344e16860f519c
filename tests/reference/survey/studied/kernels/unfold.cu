__global__ void by_patch(const float* a, float* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int side = n - 2, patches = side * side, channel = blockIdx.y;
  if (i >= patches) return;
  for (int k = 0; k < 9; ++k)
    b[(channel * 9 + k) * patches + i] = a[(channel * n + i / side + k / 3) * n + i % side + k % 3];
}

__global__ void by_element(const float* a, float* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int side = n - 2, patches = side * side, channel = blockIdx.y, k = i / patches, p = i % patches;
  if (k < 9) b[channel * 9 * patches + i] = a[(channel * n + p / side + k / 3) * n + p % side + k % 3];
}
