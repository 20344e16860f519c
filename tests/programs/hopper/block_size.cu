// A kernel with __block_size__ has its block and its cluster built in, and its launch counts clusters.
#include <cstdio>

__device__ void report(unsigned* seen) {
  unsigned rank, size;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
  atomicAdd(seen, 1);
  const unsigned figures[] = {gridDim.x, gridDim.y, blockDim.x, blockDim.y, blockIdx.x, rank, size};
  for (int i = 0; i < 7; ++i) atomicMax(seen + 1 + i, figures[i]);
}

__block_size__((32, 2, 1), (2, 2, 1)) __global__ void in_fours(unsigned* seen) { report(seen); }
__block_size__((96, 1, 1)) __global__ void alone(unsigned* seen) { report(seen); }

int main() {
  unsigned* seen;
  cudaMallocManaged(&seen, 32);
  const auto show = [&](const char* what) {
    const cudaError_t error = cudaGetLastError();
    cudaDeviceSynchronize();
    printf("%s: %s,", what, cudaGetErrorName(error));
    for (int i = 0; i < 8; ++i) printf(" %u", seen[i]), seen[i] = 0;
    printf("\n");
  };
  show("nothing");
  in_fours<<<dim3(3, 5)>>>(seen), show("no block");
  in_fours<<<3, 1>>>(seen), show("a block of 1");
  alone<<<5>>>(seen), show("no cluster");
  in_fours<<<4, dim3(32, 2)>>>(seen), show("its own block");
  cudaFree(seen);
}
