// Lanes are `step` elements apart. Each warp has `Loads` loads in flight, and goes round `mask` + 1 elements.
template <typename T, int Loads, bool Cached>
__global__ void reads(const T* x, int* y, int step, int mask, int rounds, int apart) {
  int sum = 0, at = (blockIdx.x * apart + threadIdx.x) * step, all = (apart ? gridDim.x : 1) * blockDim.x * step;

#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
    T v[Loads];
#pragma unroll
    for (int k = 0; k < Loads; ++k, at += all) v[k] = Cached ? __ldca(x + (at & mask)) : __ldcg(x + (at & mask));

#pragma unroll
    for (int k = 0; k < Loads; ++k) {
#pragma unroll
      for (int j = 0; j < sizeof(T) / 4; ++j) sum += ((int*)&v[k])[j];
    }
  }
  if (sum == 77) y[0] = 1;
}
