// The host fills it. Kernels only read it.
__constant__ int ring[32];

__global__ void chase(int* out, int hops) {
  int at = threadIdx.x / 32;
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = ring[at];
  out[threadIdx.x] = at;
}
