// Applies the reflection I - tau v v' to every column of A.
__global__ void thread_column(float* a, const float* __restrict__ v, int rows, int columns, float tau) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float along = 0;
  for (int r = 0; r < rows; ++r) along += v[r] * a[r * columns + i];
  for (int r = 0; r < rows; ++r) a[r * columns + i] -= tau * along * v[r];
}

__global__ void shared_column(float* a, const float* __restrict__ v, int rows, int columns, float tau) {
  __shared__ float parts[8][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  float* column = a + blockIdx.x * 32 + tx;
  float along = 0;
  for (int r = ty; r < rows; r += 8) along += v[r] * column[r * columns];
  parts[ty][tx] = along;
  __syncthreads();
  along = 0;
  for (int k = 0; k < 8; ++k) along += parts[k][tx];
  for (int r = ty; r < rows; r += 8) column[r * columns] -= tau * along * v[r];
}
