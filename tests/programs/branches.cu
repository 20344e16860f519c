// A graph of two kernels, with or without a dependency between them.
#include <string.h>

__global__ void fill(int* data) { data[threadIdx.x] = 7; }
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

int main(int, char** arguments) {
  int *first, *second;
  cudaMalloc(&first, 32 * sizeof(int));
  cudaMalloc(&second, 32 * sizeof(int));
  cudaMemset(second, 0, 32 * sizeof(int));
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphNode_t nodes[2];
  cudaGraphCreate(&graph, 0);
  void* pointer = &first;
  cudaKernelNodeParams kernel{(void*)fill, dim3(1), dim3(32), 0, &pointer, nullptr};
  cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &kernel);
  kernel.func = (void*)twice;
  if (!strcmp(arguments[1], "apart")) pointer = &second;
  cudaGraphAddKernelNode(&nodes[1], graph, nodes, !strcmp(arguments[1], "ordered"), &kernel);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, 0);
  cudaFree(first);
  cudaFree(second);
}
