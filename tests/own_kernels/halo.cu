// The caller passes a pointer that has RADIUS elements before it.
#define BLOCK_SIZE 16
#define RADIUS 3
__global__ void stencil(int* in, int* out) {
  __shared__ int temp[BLOCK_SIZE + 2 * RADIUS];
  int global = threadIdx.x + blockIdx.x * blockDim.x;
  int local = threadIdx.x + RADIUS;
  temp[local] = in[global];
  if (threadIdx.x < RADIUS) {
    temp[local - RADIUS] = in[global - RADIUS];
    temp[local + BLOCK_SIZE] = in[global + BLOCK_SIZE];
  }
  __syncthreads();
  int result = 0;
  for (int offset = -RADIUS; offset <= RADIUS; offset++) result += temp[local + offset];
  out[global] = result;
}
