__global__ void nothing(int* y) {}
__global__ void stores(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = i;
}
__global__ void loads(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (y[i] == 77) y[0] = 1;
}
__global__ void both(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += 1;
}
__global__ void argument(int* y) {
  if (y + threadIdx.x == nullptr) __trap();
}
__global__ void twice(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (y[i + y[i] + gridDim.x * blockDim.x] == 77) y[0] = 1;
}
__global__ void adds(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(y + i, 1);
}
__constant__ int kTable[4096];
__global__ void constant(int* y) {
  if (kTable[threadIdx.x / 32] == 77) __trap();
}
__global__ void constants(int* y) {
  int v = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) v = kTable[v + 256 * k];
  if (v == 77) __trap();
}
__global__ void near_constants(int* y) {
  int v = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) v = kTable[v + 16 * k];
  if (v == 77) __trap();
}
