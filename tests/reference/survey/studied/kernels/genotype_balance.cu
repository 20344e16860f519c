// How far the genotype counts at each site are from those of random mating; 3 is a missing call.
__device__ double imbalance(int none, int one, int both) {
  double total = none + one + both, p = (2 * none + one + 1) / (2 * total + 2), expected = 2 * p * (1 - p) * total;
  return (one - expected) * (one - expected) / (expected + 1);
}

__global__ void counts_in_memory(const unsigned char* calls, int* counts, double* score, int n, int people) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int p = 0; p < people; p++) {
    int call = calls[i * people + p];
    if (call != 3) counts[3 * i + call]++;
  }
  score[i] = imbalance(counts[3 * i], counts[3 * i + 1], counts[3 * i + 2]);
}

__global__ void packed_calls(const unsigned* calls, double* score, int n, int people) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int none = 0, one = 0, both = 0;
  for (int w = 0; w < people / 16; ++w) {
    unsigned low = calls[w * n + i], high = low >> 1;
    none += __popc(~low & ~high & 0x55555555);
    one += __popc(low & ~high & 0x55555555);
    both += __popc(~low & high & 0x55555555);
  }
  score[i] = imbalance(none, one, both);
}
