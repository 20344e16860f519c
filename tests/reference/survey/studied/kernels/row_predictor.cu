// Chooses for each image row the predictor that leaves the smallest errors.
__device__ int predict(int mode, int left, int above, int corner) {
  switch (mode) {
    case 0: return left;
    case 1: return above;
    case 2: return (left + above) / 2;
    default: return min(max(left + above - corner, 0), 255);
  }
}

__global__ void thread_per_mode(const unsigned char* image, int* choice, int w, int h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int y = i / 4 + 1, mode = i % 4, error = 0;
  if (y > h) return;
  for (int x = 1; x < w; x++) {
    int at = y * w + x;
    error += abs(image[at] - predict(mode, image[at - 1], image[at - w], image[at - w - 1]));
  }
  atomicMin(&choice[y - 1], error * 4 + mode);
}

__global__ void warp_per_row(const unsigned char* image, int* choice, int w, int h) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (i >= h) return;
  const unsigned char* row = image + (i + 1) * w;
  int error[4] = {}, best = 1 << 30;
  for (int x = lane + 1; x < w; x += 32)
    for (int m = 0; m < 4; ++m) error[m] += abs(row[x] - predict(m, row[x - 1], row[x - w], row[x - w - 1]));
  for (int m = 0; m < 4; ++m) best = min(best, __reduce_add_sync(~0u, error[m]) * 4 + m);
  if (lane == 0) choice[i] = best;
}
