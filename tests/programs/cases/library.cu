// Kernels that a library launches.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include "cases.h"

void prepare() {}

CASE(a_sum) {
  thrust::device_vector<int> ones(1000, 1);
  if (thrust::reduce(ones.begin(), ones.end()) != 1000) exit(3);
}

CASE(a_sum_past_the_end) {
  thrust::device_vector<int> ones(1000, 1);
  thrust::reduce(ones.begin(), ones.end() + 1);  // error out_of_bounds: This line runs cub::DeviceReduceSingleTileKernel<...>,
}
