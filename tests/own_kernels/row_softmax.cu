template <typename T>
__global__ void normalise(const T* in, T* out, int rows, int cols) {
  __shared__ T total;
  const T* row = in + blockIdx.x * cols;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  for (int j = threadIdx.x; j < cols; j += blockDim.x) atomicAdd(&total, expf(row[j]));
  __syncthreads();
  for (int j = threadIdx.x; j < cols; j += blockDim.x) out[blockIdx.x * cols + j] = expf(row[j]) / total;
}
