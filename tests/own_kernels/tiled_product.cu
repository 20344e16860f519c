// It has no guards: every size must be a multiple of the tile's.
constexpr int kTile = 32;
__global__ void multiply(float* A, float* B, float* C, int M, int N, int K) {
  __shared__ float a[kTile][kTile], b[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * kTile + ty, col = blockIdx.x * kTile + tx;
  float sum = 0;
  for (int phase = 0; phase < K / kTile; ++phase) {
    a[ty][tx] = A[row * K + phase * kTile + tx];
    b[ty][tx] = B[(phase * kTile + ty) * N + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  C[row * N + col] = sum;
}
