template <typename Word>
__global__ void rounds_of(const unsigned* x, unsigned* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Word a = x[i], b = i;
  for (int r = 0; r < rounds; ++r) {
    a = (a ^ a >> 15) * Word(0x2545f4914f6cdd1d) + b;
    b = (b << 7 | b >> (8 * sizeof(Word) - 7)) ^ a;
  }
  y[i] = a ^ b;
}
