template <typename T>
__global__ void escape(int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  T re = T(3) * x / n - T(1.5), im = T(3) * y / n - T(1.5);
  int k = 0;
  for (; k < 60 && re * re + im * im < 4; ++k) {
    T next = re * re - im * im - T(0.4);
    im = 2 * re * im + T(0.6);
    re = next;
  }
  out[y * n + x] = k;
}
