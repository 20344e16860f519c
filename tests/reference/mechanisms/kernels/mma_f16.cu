template <int Chains>
__global__ void repeat(unsigned* y, int rounds) {
  unsigned v[Chains][4] = {}, a = y[threadIdx.x];
#pragma unroll
  for (int c = 0; c < Chains; ++c) v[c][0] = c;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      unsigned* d = v[k % Chains];
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
          : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
          : "r"(a));
    }
  }
  for (int c = 0; c < Chains; ++c) a += v[c][0];
  y[threadIdx.x] = a;
}
