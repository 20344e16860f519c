__global__ void channels_first(const float* a, const float* w, float* b, int n, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = i % n, y = i / n % n, c = i / n / n;
  float sum = 0;
  for (int v = -1; v <= 1; ++v)
    for (int u = -1; u <= 1; ++u)
      if (x + u >= 0 && x + u < n && y + v >= 0 && y + v < n) sum += a[i + v * n + u] * w[c * 9 + 3 * v + u + 4];
  b[i] = sum;
}

__global__ void channels_last(const float* a, const float* w, float* b, int n, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int c = i % channels, x = i / channels % n, y = i / channels / n;
  float sum = 0;
  for (int v = -1; v <= 1; ++v)
    for (int u = -1; u <= 1; ++u)
      if (x + u >= 0 && x + u < n && y + v >= 0 && y + v < n) sum += a[i + (v * n + u) * channels] * w[(3 * v + u + 4) * channels + c];
  b[i] = sum;
}
