__global__ void direct(const int2* seeds, int* owner, int n, int count) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int least = 1 << 30, best = 0;
  for (int k = 0; k < count; ++k) {
    int d = (seeds[k].x - x) * (seeds[k].x - x) + (seeds[k].y - y) * (seeds[k].y - y);
    if (d < least) least = d, best = k;
  }
  owner[y * n + x] = best;
}

__global__ void with_roots(const int2* seeds, int* owner, int n, int count) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float least = 1e9f;
  int best = 0;
  for (int k = 0; k < count; ++k) {
    float d = sqrtf(1 + (seeds[k].x - x) * (seeds[k].x - x) + (seeds[k].y - y) * (seeds[k].y - y));
    if (d < least) least = d, best = k;
  }
  owner[y * n + x] = best;
}
