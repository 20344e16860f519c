// A block's first warp takes its even
// elements, and the second its odd ones.
__global__ void stir(unsigned* data,
    int rounds) {
  int warp = threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  int i = blockIdx.x * 64 + 2 * lane + warp;
  unsigned x = data[i];
  if (i % 2 == 0) {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x >> 9) * 13 + 5;
  } else {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x << 3) * 29 + 7;
  }
  data[i] = x;
}
