__global__ void barriers(int* y, int rounds) {
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < 8; ++k) __syncthreads();
  }
}
__global__ void counted(int* y, int rounds) {
  int v = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < 4 * rounds; ++r) v += __syncthreads_count(v & 1);
  y[threadIdx.x] = v;
}
__global__ void loop(int* y, int rounds) {
  int v = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < 8 * rounds; ++r) v = v * v + 1;
  y[threadIdx.x] = v;
}
template <int Shift>
__global__ void forks(int* y, int rounds) {
  int v = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < 2 * rounds; ++r) {
    if ((threadIdx.x >> Shift) + r & 1) {
#pragma unroll
      for (int k = 0; k < 12; ++k) v = v * v + 1;
    } else {
#pragma unroll
      for (int k = 0; k < 6; ++k) v = (v ^ r) * v;
    }
    __syncwarp();
  }
  y[threadIdx.x] = v;
}
template <int Shift>
__global__ void skips(int* y, int rounds) {
  int v = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < 2 * rounds; ++r) {
    if ((threadIdx.x >> Shift) + r & 1) {
#pragma unroll
      for (int k = 0; k < 12; ++k) v = v * v + 1;
    }
    __syncthreads();
  }
  y[threadIdx.x] = v;
}
