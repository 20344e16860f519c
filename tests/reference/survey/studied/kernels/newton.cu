template <typename T>
__global__ void cube_root(const float* a, float* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T x = a[i], v = x;
  for (int k = 0; k < 12; ++k) x = (2 * x + v / (x * x)) / 3;
  b[i] = x;
}
