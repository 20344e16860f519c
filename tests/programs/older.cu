// What CUDA 13 removed.
// Flags: -arch=sm_35 -std=c++11
#include <nvToolsExt.h>
#include <cuda_fp16.h>
#include <stdio.h>
__global__ void rotate(int* data) { data[threadIdx.x] = __shfl_down(data[threadIdx.x], 1); }

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int clockRate, *data;
  cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0);
  printf("%d ", properties.clockRate == clockRate);
  cudaMallocManaged(&data, 32 * sizeof(int));
  for (int i = 0; i < 32; ++i) data[i] = i;
  nvtxRangePushA("rotate");
  printf("%d ", cudaMemAdvise(data, 32 * sizeof(int), cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  printf("%d ", cudaMemPrefetchAsync(data, 32 * sizeof(int), 0));
  rotate<<<1, 32>>>(data);
  cudaThreadSynchronize();
  printf("%d\n", data[6]);
  cudaFree(data);
}
