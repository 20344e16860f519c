template <typename T>
__global__ void modular_sum(const int* a, int* b, int terms, int modulus) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T v = a[i], sum = 0;
  for (int k = 1; k <= terms; ++k) sum += (v + sum) % (modulus + k);
  b[i] = sum;
}
