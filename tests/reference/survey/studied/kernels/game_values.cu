// The value of a game three moves deep, with 'width' choices at each move.
__global__ void pruning(const short* leaves, int* value, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int best = -1000;
  for (int a = 0; a < width; a++) {
    int worst = 1000;
    for (int b = 0; b < width; b++) {
      int reply = -1000;
      for (int c = 0; c < width; c++) {
        reply = max(reply, leaves[((i * width + a) * width + b) * width + c]);
        if (reply >= worst) break;
      }
      worst = min(worst, reply);
      if (worst <= best) break;
    }
    best = max(best, worst);
  }
  value[i] = best;
}

__global__ void warp_per_game(const short* leaves, int* value, int n, int width) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (i >= n) return;
  int reply = -1000, worst = 1000;
  if (lane < width * width)
    for (int c = 0; c < width; ++c) reply = max(reply, leaves[(i * width * width + lane) * width + c]);
  for (int b = 0; b < width; ++b) worst = min(worst, __shfl_sync(~0u, reply, lane * width + b));
  int best = __reduce_max_sync(~0u, lane < width ? worst : -1000);
  if (lane == 0) value[i] = best;
}
