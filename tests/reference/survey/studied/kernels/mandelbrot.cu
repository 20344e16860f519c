template <typename T>
__global__ void escape(int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  T a = T(3) * x / n - 2, b = T(3) * y / n - T(1.5), u = 0, v = 0;
  int k = 0;
  for (; k < 100 && u * u + v * v < 4; ++k) {
    T next = u * u - v * v + a;
    v = 2 * u * v + b;
    u = next;
  }
  out[y * n + x] = k;
}
