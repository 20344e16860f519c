// Registers have no addresses, so an array
// with a computed index is in local memory.
__global__ void chase(const int* next,
    int* out, int hops) {
  int own[32];
  for (int k = 0; k < 32; ++k)
    own[k] = next[k];
  int at = 0;
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = own[at];
  out[threadIdx.x] = at;
}
