__global__ void nearest(const float* a, float* b, int from, int to) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[y * to + x] = a[y * from / to * from + x * from / to];
}

__global__ void blended(const float* a, float* b, int from, int to) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float scale = float(from - 1) / to, u = x * scale, v = y * scale;
  const float* p = a + int(v) * from + int(u);
  u -= floorf(u), v -= floorf(v);
  b[y * to + x] = (1 - v) * ((1 - u) * p[0] + u * p[1]) + v * ((1 - u) * p[from] + u * p[from + 1]);
}
