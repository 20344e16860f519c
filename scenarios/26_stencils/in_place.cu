// The same step, with only one array.
__global__ void spread(float* heat, int n) {
  int x = 1 + blockIdx.x * 8 + threadIdx.x;
  int y = 1 + blockIdx.y * 8 + threadIdx.y;
  int z = 1 + blockIdx.z * 8 + threadIdx.z;
  int i = (z * n + y) * n + x;
  float sum = 2 * heat[i]
      + heat[i - 1] + heat[i + 1]
      + heat[i - n] + heat[i + n]
      + heat[i - n * n] + heat[i + n * n];
  __syncthreads();
  heat[i] = sum / 8;
}
