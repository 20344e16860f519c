// Every way to launch, what can be asked about a kernel, and when its printf appears.
#include "show.h"

struct Line {
  float slope;
  char sign;
  int* out;
};

template <typename T, int kFactor>
__global__ void scale(T* out, const T* in, T shift) {
  out[threadIdx.x] = in[threadIdx.x] * kFactor + shift;
}

__global__ void draw(Line line, int* unused) { line.out[threadIdx.x] = line.sign * int(line.slope * threadIdx.x); }

__global__ void __launch_bounds__(128) reverse(int* values) {
  __shared__ int fixed[256];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = sized[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x] + 100 * sized[0];
}

__global__ void greet(int number) { printf("kernel %d\n", number); }

int* values;

void show(const char* name) {
  int host[8];
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  show_values(name, host, 8);
}

int main() {
  cudaMalloc(&values, 8 * sizeof(int));
  draw<<<1, 8>>>({1.5f, -1, values}, nullptr);
  show("struct");
  scale<int, 3><<<1, 4>>>(values + 4, values, 7);
  show("template");

  void* arguments[] = {&values};
  SHOW(cudaLaunchKernel(reverse, 1, 8, arguments, 32));
  SHOW(cudaLaunchCooperativeKernel(reverse, 1, 4, arguments, 32));
  const cudaLaunchConfig_t config = {1, 2, 32};
  SHOW(cudaLaunchKernelEx(&config, reverse, values));
  show("reversed");
  SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  SHOW(cudaFuncSetCacheConfig(reverse, cudaFuncCachePreferShared));
  reverse<<<1, 8, 100000>>>(values);
  show("large");

  cudaFuncAttributes it;
  SHOW(cudaFuncGetAttributes(&it, reverse));
  printf("shared %zu + %d, local %zu, threads %d, versions %d %d\n", it.sharedSizeBytes, it.maxDynamicSharedSizeBytes,
         it.localSizeBytes, it.maxThreadsPerBlock, it.ptxVersion, it.binaryVersion);
  int blocks, grid, block;
  for (const int shared : {0, 20000, 100000, 100001}) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 96, shared);
    printf("blocks with %d bytes: %d\n", shared, blocks);
  }
  SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, draw));
  printf("grid %d, block %d\n", grid, block);

  greet<<<1, 1>>>(1);
  printf("host, before waiting\n");
  cudaDeviceSynchronize();
  greet<<<1, 1>>>(2);
  show("a copy waits too");
  cudaFree(values);
}
