// Calls, and switches that become a table of jumps.
__device__ __noinline__ unsigned stir(unsigned v) { return v * 3 + 1; }

__global__ void calls(unsigned* y, int rounds, int ways) {
  unsigned v = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) v = stir(v);
  y[threadIdx.x] = v;
}

__global__ void switches(unsigned* y, int rounds, int ways) {
  unsigned v = threadIdx.x, own = threadIdx.x % ways;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    switch ((own + r) % 8) {
      case 0: v = v * v + 1; break;
      case 1: v = (v ^ v >> 3) * 5; break;
      case 2: v = (v + 7) * v ^ 9; break;
      case 3: v = (v << 2 | r) * 11; break;
      case 4: v = max(v * 13, 99u) + r; break;
      case 5: v = min(v * r, 777u) ^ v; break;
      case 6: v = (v & r) * v + 3; break;
      case 7: v = (v - r) * (v >> 1); break;
    }
  }
  y[threadIdx.x] = v;
}
