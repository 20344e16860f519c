template <typename T>
__global__ void writes(T* y, int step, int mask, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = i * step;
  for (int r = 0; r < rounds; ++r, at += gridDim.x * blockDim.x * step + (step == 0) * 32) y[at & mask] = T{};
}
