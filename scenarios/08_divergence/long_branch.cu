// Threads take turns, `run` at a time.
__global__ void two_ways(unsigned* out,
    int run, int rounds) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned x = i;
  if (i / run % 2 == 0) {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x >> 7) * 31 + 1;
  } else {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x << 5) * 17 + 3;
  }
  __syncwarp();  // rejoin here
  out[i] = x;
}
