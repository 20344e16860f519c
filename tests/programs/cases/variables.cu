// The host uses the device's variables as if they were its own. The compiler sees that, whichever case runs.
#include "cases.h"

__device__ int total;
__constant__ float scales[4];
__managed__ int shared_total;

void prepare() {}

CASE(variables_on_the_host) {
  scales[1] = 2;          // warning device_pointer: The host writes scales
  printf("%d\n", total);  // warning device_pointer: The host reads total
  int copy = sizeof scales;
  cudaMemcpyToSymbol(total, &copy, sizeof total);
  shared_total += copy;
}
