__global__ void cast(const float* balls, float* shade, int count, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float nearest = 1e9f, light = 0;
  for (int k = 0; k < count; ++k) {
    const float* b = balls + 4 * k;
    float u = x - b[0] * n / 100, v = y - b[1] * n / 100, r = (5 + b[3] / 10) * n / 100;
    if (u * u + v * v >= r * r) continue;
    float rise = sqrtf(r * r - u * u - v * v);
    if (b[2] - rise < nearest) nearest = b[2] - rise, light = rise / r;
  }
  shade[y * n + x] = light;
}
