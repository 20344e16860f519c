template <typename T>
__global__ void steps(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (T v = i + 1; v != 1; ++count) v = v % 2 ? 3 * v + 1 : v / 2;
  out[i] = count;
}
