// The sum of the first terms of the continued fraction of each square root.
template <typename T>
__global__ void expand(const unsigned* numbers, unsigned* sums, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T n = numbers[i], root = T(sqrt(double(n))), m = 0, d = 1, a = root, sum = root;
  if (root * root != n)
    for (int k = 0; k < terms && a != 2 * root; ++k) {
      m = d * a - m;
      d = (n - m * m) / d;
      a = (root + m) / d;
      sum += a;
    }
  sums[i] = sum;
}
