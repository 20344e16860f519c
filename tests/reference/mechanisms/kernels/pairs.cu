__global__ void some(int* y, int warps, int rounds) {
  __shared__ int s[2048];
  s[threadIdx.x] = 0;
  s[1024 + threadIdx.x] = 0;
  __syncthreads();
  int at = threadIdx.x % 32 * 32;
  if (warps >> threadIdx.x / 32 & 1) {
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) {
      int sum = 0;
#pragma unroll
      for (int k = 0; k < 8; ++k) sum ^= s[at + k * 33];
      at += sum;
    }
  }
  y[threadIdx.x] = at;
}
