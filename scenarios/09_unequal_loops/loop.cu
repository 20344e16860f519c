// Each thread has its own number of rounds.
__global__ void loop(const int* rounds,
    unsigned* out) {
  unsigned x = threadIdx.x;
  int mine = rounds[threadIdx.x];
  #pragma unroll 1
  for (int r = 0; r < mine; ++r)
    x = (x ^ x >> 7) * 31 + 1;
  out[threadIdx.x] = x;
}
