// Every warp adds to one place, after `loads` loads that each need the last.
template <typename T>
__global__ void adds(const int* x, T* y, int loads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = 0;
  for (int k = 0; k < loads; ++k) v += x[i + v + k * gridDim.x * blockDim.x];
  if (threadIdx.x % 32 == 0) atomicAdd(y, T(v + 1));
}
