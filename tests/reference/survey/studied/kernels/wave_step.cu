__global__ void direct(const float* now, float* before, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int at = (y + 1) * (n + 2) + x + 1;
  before[at] = 2 * now[at] - before[at] + 0.25f * (now[at - 1] + now[at + 1] + now[at - n - 2] + now[at + n + 2] - 4 * now[at]);
}

__global__ void marching(const float* now, float* before, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = (blockIdx.y * 16 + 1) * (n + 2) + i + 1;
  float above = now[at - n - 2], here = now[at];
  for (int k = 0; k < 16; ++k, at += n + 2) {
    float below = now[at + n + 2];
    before[at] = 2 * here - before[at] + 0.25f * (now[at - 1] + now[at + 1] + above + below - 4 * here);
    above = here;
    here = below;
  }
}
