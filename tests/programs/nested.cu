// Kernels that launch kernels.
// cases: order recursion refused fault
// Flags: -rdc=true
#include "show.h"

struct Step {
  char digit;
  double unused;
  int times;
};

__global__ void append(int* number, Step step) {
  for (int i = 0; i < step.times; ++i) *number = *number * 10 + step.digit;
}

__global__ void middle(int* number) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, {3, 0, 1});
  append<<<1, 1>>>(number, {2, 0, 2});
}

// A child is done only when its own children are, and a tail launch comes after all the rest.
__global__ void outer(int* numbers) {
  int* number = numbers + blockIdx.x;
  *number = blockIdx.x + 1;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, {5, 0, 1});
  middle<<<1, 1, 0, stream>>>(number);
  append<<<1, 1, 0, stream>>>(number, {4, 0, 1});
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(numbers + 2 + blockIdx.x, {7, 0, 3});
  cudaStreamDestroy(stream);
}

__global__ void halve(int* counts, int depth) {
  extern __shared__ int mine[];
  mine[threadIdx.x] = 1;
  atomicAdd(&counts[depth], mine[threadIdx.x]);
  if (depth < 3) halve<<<1, 2, 2 * sizeof(int)>>>(counts, depth + 1);
}

__global__ void misuse(int* codes) {
  append<<<1, threadIdx.x == 0 ? 2048 : 1>>>(codes + 6, {1, 0, 1});
  codes[threadIdx.x] = cudaPeekAtLastError();
  codes[2 + threadIdx.x] = cudaGetLastError();
  codes[4 + threadIdx.x] = cudaGetLastError();
  if (threadIdx.x > 0) return;
  append<<<0, 1>>>(codes + 6, {1, 0, 1});
  const cudaError_t error = cudaGetLastError();
  printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  cudaStream_t stream;
  codes[7] = cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
}

__global__ void pass_null() { append<<<1, 1>>>(nullptr, {1, 0, 1}); }

int main(int, char** arguments) {
  int *data, values[8];
  cudaMalloc(&data, sizeof(values));
  cudaMemset(data, 0, sizeof(values));
  if (!strcmp(arguments[1], "order")) outer<<<2, 1>>>(data);
  if (!strcmp(arguments[1], "recursion")) halve<<<1, 2, 2 * sizeof(int)>>>(data, 0);
  if (!strcmp(arguments[1], "refused")) misuse<<<1, 2>>>(data);
  if (!strcmp(arguments[1], "fault")) pass_null<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  if (cudaMemcpy(values, data, sizeof(values), cudaMemcpyDeviceToHost) == cudaSuccess) show_values("data", values, 8);
  cudaFree(data);
}
