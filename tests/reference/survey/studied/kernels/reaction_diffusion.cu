// Two chemicals on a periodic grid.
__device__ float2 advance(float2 c, float2 w, float2 e, float2 n, float2 s) {
  float reaction = c.x * c.y * c.y;
  return make_float2(c.x + 0.16f * (w.x + e.x + n.x + s.x - 4 * c.x) - reaction + 0.04f * (1 - c.x),
                     c.y + 0.08f * (w.y + e.y + n.y + s.y - 4 * c.y) + reaction - 0.1f * c.y);
}

__global__ void direct(const float2* in, float2* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = advance(in[y * n + x], in[y * n + (x + n - 1) % n], in[y * n + (x + 1) % n],
                           in[(y + n - 1) % n * n + x], in[(y + 1) % n * n + x]);
}

__global__ void tiled(const float2* in, float2* out, int n) {
  __shared__ float2 s[10][34];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
  s[ty][tx] = in[y * n + x];
  if (tx == 1) s[ty][0] = in[y * n + (x == 0 ? n - 1 : x - 1)];
  if (tx == 32) s[ty][33] = in[y * n + (x == n - 1 ? 0 : x + 1)];
  if (ty == 1) s[0][tx] = in[(y == 0 ? n - 1 : y - 1) * n + x];
  if (ty == 8) s[9][tx] = in[(y == n - 1 ? 0 : y + 1) * n + x];
  __syncthreads();
  out[y * n + x] = advance(s[ty][tx], s[ty][tx - 1], s[ty][tx + 1], s[ty - 1][tx], s[ty + 1][tx]);
}
