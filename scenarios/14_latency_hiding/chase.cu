// Each warp follows a chain of its own, and
// can do nothing until each load is back.
__global__ void chase(const int* next,
    int* out, int hops) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  int at = i / 32 * 32;
  for (int h = 0; h < hops; ++h)
    at = __ldcg(next + at);  // skips L1
  if (i % 32 == 0) out[i / 32] = at;
}
