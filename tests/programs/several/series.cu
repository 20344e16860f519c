#include "series.h"

static __device__ unsigned long long sum;

template <int kPower>
__global__ void add_powers() {
  unsigned long long term = 1;
  for (int i = 0; i < kPower; ++i) term *= threadIdx.x + 1;
  atomicAdd(&sum, term);
}

long long sum_of_powers(int count) {
  long long result = 0;
  add_powers<POWER><<<1, count>>>();
  cudaMemcpyFromSymbol(&result, sum, sizeof result);
  return result;
}
