// Each hop needs the last one's result, so
// the time for a hop is the latency.
__global__ void chase(const int* next,
    int* out, int hops) {
  int at = 1, by = next[threadIdx.x];
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = at * at + by;
  out[threadIdx.x] = at;
}
