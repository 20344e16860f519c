// out = silu(x * gate) * (x * up)
__device__ float gated(float g, float u) { return g * u / (1 + __expf(-g)); }

__global__ void tiled(const float* x, const float* gate, const float* up, float* out, int n, int depth) {
  __shared__ float xs[16][16], gs[16][16], us[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
  float g = 0, u = 0;
  for (int base = 0; base < depth; base += 16) {
    xs[ty][tx] = x[row * depth + base + tx];
    gs[ty][tx] = gate[(base + ty) * n + col];
    us[ty][tx] = up[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      g += xs[ty][k] * gs[k][tx];
      u += xs[ty][k] * us[k][tx];
    }
    __syncthreads();
  }
  out[row * n + col] = gated(g, u);
}

template <int Rows>
__global__ void strips(const float* x, const float* gate, const float* up, float* out, int n, int depth) {
  __shared__ float xs[8 * Rows][8], gs[8][32], us[8][32];
  int tx = threadIdx.x % 32, ty = threadIdx.x / 32, top = blockIdx.y * 8 * Rows, col = blockIdx.x * 32 + tx;
  float g[Rows] = {}, u[Rows] = {};
  for (int base = 0; base < depth; base += 8) {
    for (int e = threadIdx.x; e < 64 * Rows; e += 256) xs[e / 8][e % 8] = x[(top + e / 8) * depth + base + e % 8];
    gs[ty][tx] = gate[(base + ty) * n + col];
    us[ty][tx] = up[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int r = 0; r < Rows; ++r) {
        g[r] += xs[ty * Rows + r][k] * gs[k][tx];
        u[r] += xs[ty * Rows + r][k] * us[k][tx];
      }
    __syncthreads();
  }
  for (int r = 0; r < Rows; ++r) out[(top + ty * Rows + r) * n + col] = gated(g[r], u[r]);
}
