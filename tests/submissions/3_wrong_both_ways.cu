__global__ void stir(unsigned* data, int rounds) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned even = data[i], odd = even;
  for (int r = 0; r < rounds; ++r) {
    even = (even ^ even >> 9) * 13 + 5;
    odd = (odd ^ odd << 3) * 29 + 7;
  }
  data[i] = i % 2 * odd + (1 - i % 2) * even;
}
