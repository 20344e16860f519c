// Short blocks in several waves: a load, `kSums` sums that each need the last but three, and a store.
template <int kSums>
__global__ void short_blocks(unsigned* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned v = y[i % 4096], a[4] = {v, v + 1, v + 2, v + 3};
#pragma unroll
  for (int k = 0; k < kSums; ++k) a[k % 4] = k % 8 < 4 ? a[k % 4] * v + k : a[k % 4] ^ v >> k % 3;
  if ((a[0] ^ a[1] ^ a[2] ^ a[3]) == 77) y[i % 4096] = 0;
}
