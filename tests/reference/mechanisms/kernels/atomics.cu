template <typename T, bool Returns>
__global__ void adds(T* y, int lanes, int step, int mask, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T sum = 0;
  if (i % 32 >= lanes) return;

#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    T old = atomicAdd(y + ((i + r * 32) * step & mask), T(1));
    if (Returns) sum += old;
  }
  if (sum == T(-7)) y[0] = 0;
}
template <typename T, bool Returns>
__global__ void in_shared(T* y, int lanes, int step, int mask, int rounds) {
  __shared__ T s[1024];
  int i = threadIdx.x;
  s[i] = 0;
  __syncthreads();
  T sum = 0;
  if (i % 32 < lanes) {
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) {
      T old = atomicAdd(s + ((i + r * 32) * step & mask), T(rounds));
      if (Returns) sum += old;
    }
  }
  __syncthreads();
  y[i] = sum + s[i];
}
