__global__ void tree(const float* a, float* total) {
  __shared__ float part[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = fabsf(a[i]);
  for (int step = 128; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
  }
  if (threadIdx.x == 0) total[blockIdx.x] = part[0];
}

__global__ void eight_each(const float* a, float* total) {
  __shared__ float part[8];
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += fabsf(a[(blockIdx.x * 8 + k) * 256 + threadIdx.x]);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int w = 1; w < 8; ++w) sum += part[w];
  atomicAdd(total, sum);
}
