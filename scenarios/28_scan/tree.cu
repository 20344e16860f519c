// Up a tree, and then down again.
__global__ void scan(const float* in,
    float* out) {
  __shared__ float s[SIZE];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * SIZE + t];
  for (int gap = 1; gap < SIZE; gap *= 2) {
    __syncthreads();
    int i = 2 * gap * (t + 1) - 1;
    if (i < SIZE) s[i] += s[i - gap];
  }
  for (int gap = SIZE / 4; gap; gap /= 2) {
    __syncthreads();
    int i = 2 * gap * (t + 1) - 1;
    if (i + gap < SIZE) s[i + gap] += s[i];
  }
  __syncthreads();
  out[blockIdx.x * SIZE + t] = s[t];
}
