// Lesson 28's scan, within one warp.
__global__ void scan(const int* in,
    int* out) {
  int lane = threadIdx.x;
  int x = in[lane];
  for (int gap = 1; gap < 32; gap *= 2) {
    int y = __shfl_up_sync(~0u, x, gap);
    if (lane >= gap) x += y;
  }
  out[lane] = x;
}
