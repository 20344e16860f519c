// Each cell takes one of its nine numbers from each neighbour, and relaxes them towards their mean.
template <bool kInPlanes>
__global__ void stream(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  auto at = [&](int u, int v, int k) { return kInPlanes ? (k * n + v) * n + u : (v * n + u) * 9 + k; };
  float f[9], sum = 0;
  for (int k = 0; k < 9; ++k) sum += f[k] = a[at((x + k % 3 - 1) & (n - 1), (y + k / 3 - 1) & (n - 1), k)];
  for (int k = 0; k < 9; ++k) b[at(x, y, k)] = f[k] + 0.5f * (sum * 0.125f - f[k]);
}
