// Half a step of Maxwell's equations on a staggered grid.
__global__ void guarded(const float* ez, float* hx, float* hy, int n, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int at = y * n + x;
  if (x < n && y < n - 1) hx[at] -= rate * (ez[at + n] - ez[at]);
  if (x < n - 1 && y < n) hy[at] += rate * (ez[at + 1] - ez[at]);
}

__global__ void fours(const float4* __restrict__ ez, float4* __restrict__ hx, float4* __restrict__ hy, int n,
                      float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int quads = n / 4, at = y * quads + x;
  if (x >= quads || y >= n) return;
  float4 e = ez[at], below = y < n - 1 ? ez[at + quads] : e, p = hx[at], q = hy[at];
  float right = x < quads - 1 ? ez[at + 1].x : e.w;
  hx[at] = make_float4(p.x - rate * (below.x - e.x), p.y - rate * (below.y - e.y), p.z - rate * (below.z - e.z),
                       p.w - rate * (below.w - e.w));
  hy[at] = make_float4(q.x + rate * (e.y - e.x), q.y + rate * (e.z - e.y), q.z + rate * (e.w - e.z),
                       q.w + rate * (right - e.w));
}
