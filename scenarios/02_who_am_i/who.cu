#include <cstdio>

// Every thread runs this same code.
__global__ void who() {
  printf("block (%d, %d), "
         "thread (%d, %d)\n",
         blockIdx.x, blockIdx.y,
         threadIdx.x, threadIdx.y);
}
