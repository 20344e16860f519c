// Global memory. Where `next` leads decides
// whether L1, L2 or DRAM has to answer.
__global__ void chase(const int* next,
    int* out, int hops) {
  int at = 0;
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = next[at];
  out[threadIdx.x] = at;
}
