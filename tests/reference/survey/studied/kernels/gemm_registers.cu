// A block makes S by S results, and each of its threads M by N of them.
template <int S, int M, int N>
__global__ void blocked(const float* a, const float* b, float* c, int n) {
  constexpr int kThreads = S * S / M / N;
  __shared__ float p[8][S], q[8][S];
  int t = threadIdx.x, row = t / (S / N) * M, column = t % (S / N) * N;
  a += blockIdx.y * S * n;
  b += blockIdx.x * S;
  float v[M][N] = {};
  for (int m = 0; m < n; m += 8) {
    for (int j = 0; j < 8 * S / kThreads; ++j) {
      int e = j * kThreads + t;
      p[e % 8][e / 8] = a[e / 8 * n + m + e % 8];
      q[e / S][e % S] = b[(m + e / S) * n + e % S];
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int y = 0; y < M; ++y)
        for (int x = 0; x < N; ++x) v[y][x] += p[k][row + y] * q[k][column + x];
    __syncthreads();
  }
  for (int y = 0; y < M; ++y)
    for (int x = 0; x < N; ++x) c[(blockIdx.y * S + row + y) * n + blockIdx.x * S + column + x] = v[y][x];
}
