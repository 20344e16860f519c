// Each block has its own `ring`, on its SM.
__global__ void chase(const int* next,
    int* out, int hops) {
  __shared__ int ring[32];
  ring[threadIdx.x] = next[threadIdx.x];
  __syncthreads();
  int at = 0;
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = ring[at];
  out[threadIdx.x] = at;
}
