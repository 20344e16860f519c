template <typename T, int Loads>
__global__ void loads(int* y, int step, int group, int rounds) {
  __shared__ T s[1024];
  for (int k = threadIdx.x; k < 1024; k += blockDim.x) s[k] = T{};
  __syncthreads();
  int at = threadIdx.x % 32 / group * step % 512;

#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    int sum = 0;
#pragma unroll
    for (int k = 0; k < Loads; ++k) {
      T v = s[at + 32 * k];
#pragma unroll
      for (int j = 0; j < sizeof(T) / 4; ++j) sum ^= ((int*)&v)[j];
    }
    at += sum;
  }
  y[threadIdx.x] = at;
}
template <typename T>
__global__ void stores(int* y, int step, int group, int rounds) {
  __shared__ T s[1024];
  int at = threadIdx.x % 32 / group * step % 512;

#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    T v;
#pragma unroll
    for (int j = 0; j < sizeof(T) / 4; ++j) ((int*)&v)[j] = r + j;
#pragma unroll
    for (int k = 0; k < 8; ++k) s[at + 32 * k] = v;
    asm volatile("" ::: "memory");
  }
  __syncthreads();
  y[threadIdx.x] = *(int*)&s[rounds];
}
