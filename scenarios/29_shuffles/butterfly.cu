// Lanes swap: each with lane ^ bit.
__global__ void sum(const int* in,
    int* out) {
  int lane = threadIdx.x;
  int x = in[lane];
  for (int bit = 16; bit > 0; bit /= 2)
    x += __shfl_xor_sync(~0u, x, bit);
  out[lane] = x;
}
