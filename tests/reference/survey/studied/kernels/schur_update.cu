// c -= a * b, the trailing update of a blocked factorisation
__global__ void squares(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ float as[64][8], bs[8][64];
  int t = threadIdx.x, y = t / 16 * 4, x = t % 16 * 4, top = blockIdx.y * 64, left = blockIdx.x * 64;
  float sum[4][4] = {};
  for (int base = 0; base < depth; base += 8) {
    for (int e = t; e < 512; e += 256) {
      as[e / 8][e % 8] = a[(top + e / 8) * depth + base + e % 8];
      bs[e / 64][e % 64] = b[(base + e / 64) * n + left + e % 64];
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int r = 0; r < 4; ++r)
        for (int s = 0; s < 4; ++s) sum[r][s] += as[y + r][k] * bs[k][x + s];
    __syncthreads();
  }
  for (int r = 0; r < 4; ++r)
    for (int s = 0; s < 4; ++s) c[(top + y + r) * n + left + x + s] -= sum[r][s];
}

__device__ float4 load4(const float* p) { return *reinterpret_cast<const float4*>(p); }
__device__ void store4(float* p, float4 v) { *reinterpret_cast<float4*>(p) = v; }
__device__ void subtract4(float* p, const float* s) {
  float4 v = load4(p);
  store4(p, make_float4(v.x - s[0], v.y - s[1], v.z - s[2], v.w - s[3]));
}
__device__ void put_column(float (*tile)[64], int k, int row, float4 v) {
  tile[k][row] = v.x, tile[k + 1][row] = v.y, tile[k + 2][row] = v.z, tile[k + 3][row] = v.w;
}

__global__ void vectors(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ __align__(16) float as[8][64], bs[8][64];
  int t = threadIdx.x, y = t / 16 * 8, x = t % 16 * 4, top = blockIdx.y * 64, left = blockIdx.x * 64;
  float sum[8][4] = {};
  for (int base = 0; base < depth; base += 8) {
    put_column(as, t % 2 * 4, t / 2, load4(a + (top + t / 2) * depth + base + t % 2 * 4));
    store4(&bs[t / 16][x], load4(b + (base + t / 16) * n + left + x));
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int r = 0; r < 8; ++r)
        for (int s = 0; s < 4; ++s) sum[r][s] += as[k][y + r] * bs[k][x + s];
    __syncthreads();
  }
  for (int r = 0; r < 8; ++r) subtract4(c + (top + y + r) * n + left + x, sum[r]);
}

__global__ void __launch_bounds__(128) warp_tiles(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ __align__(16) float as[2][8][64], bs[2][8][64];
  int t = threadIdx.x, warp = t / 32, lane = t % 32, top = blockIdx.y * 64, left = blockIdx.x * 64;
  int y = warp / 2 * 32 + lane / 8 * 8, x = warp % 2 * 32 + lane % 8 * 4;
  a += (top + t / 2) * depth + t % 2 * 4;
  b += t / 16 * n + left + t % 16 * 4;
  float sum[8][4] = {};
  float4 next_a = load4(a), next_b = load4(b);
  for (int base = 0, side = 0; base < depth; base += 8, side ^= 1) {
    put_column(as[side], t % 2 * 4, t / 2, next_a);
    store4(&bs[side][t / 16][t % 16 * 4], next_b);
    __syncthreads();
    if (base + 8 < depth) next_a = load4(a + base + 8), next_b = load4(b + (base + 8) * n);
    for (int k = 0; k < 8; ++k)
      for (int r = 0; r < 8; ++r)
        for (int s = 0; s < 4; ++s) sum[r][s] += as[side][k][y + r] * bs[side][k][x + s];
  }
  for (int r = 0; r < 8; ++r) subtract4(c + (top + y + r) * n + left + x, sum[r]);
}
