__global__ void sum(const int* in,
    int* out) {
  int lane = threadIdx.x;
  int x = in[lane];
  for (int gap = 16; gap > 0; gap /= 2)
    x += __shfl_down_sync(~0u, x, gap);
  out[lane] = x;
}
