// Sorts each eight numbers.
__global__ void in_registers(const int* a, int* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v[8];
  for (int k = 0; k < 8; ++k) v[k] = a[8 * i + k];
  for (int round = 0; round < 8; ++round) {
#pragma unroll
    for (int k = 0; k < 7; ++k) {
      int least = min(v[k], v[k + 1]);
      v[k + 1] = max(v[k], v[k + 1]);
      v[k] = least;
    }
  }
  for (int k = 0; k < 8; ++k) b[8 * i + k] = v[k];
}

__global__ void by_shuffles(const int* a, int* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = a[i], rank = 0;
  for (int k = 0; k < 8; ++k) {
    int other = __shfl_sync(~0u, v, k, 8);
    rank += other < v || (other == v && k < i % 8);
  }
  b[i / 8 * 8 + rank] = v;
}
