// Each of 16 by 16 threads makes T by T results, which are 16 apart or side by side.
template <int T, bool Apart>
__global__ void outer(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ float p[16][16 * T], q[16][16 * T];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 * T, y = blockIdx.y * 16 * T;
  float v[T][T] = {};
  auto place = [](int t, int j) { return Apart ? t + 16 * j : t * T + j; };
  for (int m = 0; m < depth; m += 16) {
    for (int j = 0; j < T; ++j) {
      p[ty][tx + 16 * j] = a[(m + ty) * n + y + tx + 16 * j];
      q[ty][tx + 16 * j] = b[(m + ty) * n + x + tx + 16 * j];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k)
      for (int r = 0; r < T; ++r)
        for (int s = 0; s < T; ++s) v[r][s] += p[k][place(ty, r)] * q[k][place(tx, s)];
    __syncthreads();
  }
  for (int r = 0; r < T; ++r)
    for (int s = 0; s < T; ++s) c[(y + place(ty, r)) * n + x + place(tx, s)] = v[r][s];
}
