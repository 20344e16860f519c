// Each thread asks for its neighbour's x.
__global__ void next(const int* in,
    int* out) {
  int t = threadIdx.x;
  int x = in[t];
  out[t] = __shfl_down_sync(~0u, x, 1);
}
