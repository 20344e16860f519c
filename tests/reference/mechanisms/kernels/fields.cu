// Each thread stores the first kStored of its kFields numbers, with a pause of `pause` sums after each.
template <typename T, int kFields, int kStored>
__global__ void stores(T* y, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll
  for (int k = 0; k < kStored; ++k) {
    y[i * kFields + k] = int(v);
#pragma unroll 1
    for (int p = 0; p < pause; ++p) v = v * 0.5f + 1;
  }
}

template <typename T, int kFields, int kStored>
__global__ void at_once(T* y, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < kStored; ++k) y[i * kFields + k] = i;
}

template <typename T, int kFields, int kStored>
__global__ void updates(T* y, int pause) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < kStored; ++k) y[i * kFields + k] += 1;
}
