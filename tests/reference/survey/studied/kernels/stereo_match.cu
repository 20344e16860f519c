// For each pixel, the shift along its row with the least difference over five pixels.
__global__ void direct(const unsigned char* left, const unsigned char* right, unsigned char* out, int pitch, int most) {
  int at = blockIdx.y * pitch + blockIdx.x * blockDim.x + threadIdx.x, best = 1 << 30, best_shift = 0;
  for (int shift = 0; shift < most; ++shift) {
    int cost = 0;
    for (int k = 0; k < 5; ++k) cost += abs(left[at + k] - right[at + shift + k]);
    if (cost < best) {
      best = cost;
      best_shift = shift;
    }
  }
  out[at] = best_shift;
}

__global__ void staged(const unsigned char* left, const unsigned char* right, unsigned char* out, int pitch, int most) {
  extern __shared__ int row[];
  int first = blockIdx.y * pitch + blockIdx.x * blockDim.x, t = threadIdx.x, window[5];
  for (int k = t; k < blockDim.x + most + 4; k += blockDim.x) row[k] = right[first + k];
  for (int k = 0; k < 5; ++k) window[k] = left[first + t + k];
  __syncthreads();
  unsigned best = ~0u;
  for (int shift = 0; shift < most; ++shift) {
    unsigned cost = 0;
    for (int k = 0; k < 5; ++k) cost = __sad(window[k], row[t + shift + k], cost);
    best = min(best, cost << 8 | shift);
  }
  out[first + t] = best & 255;
}
