#define LOAD                                     \
  __shared__ int s[256];                         \
  int t = threadIdx.x;                           \
  int i = blockIdx.x * blockDim.x + threadIdx.x; \
  s[t] = x[i];                                   \
  __syncthreads();
__global__ void odd_even(int* x) {
  LOAD for (int k = 0; k < 256; ++k) {
    if (t % 2 == k % 2 && t < 255 && s[t] > s[t + 1]) {
      int v = s[t];
      s[t] = s[t + 1];
      s[t + 1] = v;
    }
    __syncthreads();
  }
  x[i] = s[t];
}
__global__ void by_rank(int* x) {
  LOAD int v = s[t], rank = 0;
  for (int k = 0; k < blockDim.x; ++k) rank += s[k] < v || (s[k] == v && k < t);
  x[i - t + rank] = v;
}
__global__ void bitonic(int* x) {
  LOAD for (int k = 2; k <= blockDim.x; k *= 2) for (int j = k / 2; j > 0; j /= 2) {
    int u = t ^ j;
    if (u > t && (s[t] > s[u]) == ((t & k) == 0)) {
      int v = s[t];
      s[t] = s[u];
      s[u] = v;
    }
    __syncthreads();
  }
  x[i] = s[t];
}
