// The same choice, with little on each side.
__global__ void two_ways(unsigned* out,
    int run, int rounds) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned x = i;
  if (i / run % 2 == 0) {
    x = x + rounds;
  } else {
    x = x ^ rounds;
  }
  out[i] = x;
}
