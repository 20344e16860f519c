__global__ void one_level(const float* a, float* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = (a[2 * i] + a[2 * i + 1]) / 2;
  b[n / 2 + i] = (a[2 * i] - a[2 * i + 1]) / 2;
}

__global__ void nine_levels(const float* a, float* b, int n) {
  __shared__ float part[512];
  int t = threadIdx.x, first = blockIdx.x * 512;
  part[t] = a[first + t];
  part[t + 256] = a[first + t + 256];
  for (int half = 256; half > 0; half /= 2) {
    __syncthreads();
    float even = t < half ? part[2 * t] : 0, odd = t < half ? part[2 * t + 1] : 0;
    __syncthreads();
    if (t < half) {
      part[t] = (even + odd) / 2;
      b[first + half + t] = (even - odd) / 2;
    }
  }
  if (t == 0) b[first] = part[0];
}
