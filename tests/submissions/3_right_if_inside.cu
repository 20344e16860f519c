__global__ void stir(unsigned* data, int rounds) {
  int t = threadIdx.x, i = blockIdx.x * 64 + (t < 32 ? 2 * t : 2 * (t - 32) + 1);
  unsigned x = data[i];
  for (int r = 0; r < rounds; ++r) {
    if (i & 1) x = (x ^ x << 3) * 29 + 7;
    else x = (x ^ x >> 9) * 13 + 5;
  }
  data[i] = x;
}
