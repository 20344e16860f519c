// Streams, events and callbacks: a launch returns before its kernel has run.
#include "show.h"

const int n = 64;

// About a millisecond of dependent arithmetic.
__global__ void slowly_add(int* values, int amount) {
  float x = threadIdx.x;
  for (int i = 0; i < 20000; ++i) x = sqrtf(x + 2);
  values[threadIdx.x] += amount + (x > 100);
}

void CUDART_CB after_copy(cudaStream_t, cudaError_t status, void* values) {
  static_cast<int*>(values)[1] = static_cast<int*>(values)[0] + 1000 + status;
}

void CUDART_CB negate(void* values) { static_cast<int*>(values)[2] *= -1; }

int main() {
  int *host, *device, least, greatest, priority;
  unsigned flags;
  cudaStream_t first, second;
  cudaEvent_t start, middle, stop;
  SHOW(cudaMallocHost(&host, n * sizeof(int)));
  SHOW(cudaMalloc(&device, n * sizeof(int)));
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW(cudaStreamCreate(&first));
  SHOW(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -100));
  SHOW(cudaStreamGetFlags(second, &flags));
  SHOW(cudaStreamGetPriority(second, &priority));
  printf("priorities %d to %d; flags %u, priority %d\n", least, greatest, flags, priority);
  SHOW(cudaEventCreate(&start));
  SHOW(cudaEventCreateWithFlags(&middle, cudaEventDisableTiming));
  SHOW(cudaEventCreate(&stop));
  SHOW(cudaEventQuery(stop));
  for (int i = 0; i < n; ++i) host[i] = i;

  cudaEventRecord(start, first);
  cudaMemcpyAsync(device, host, n * sizeof(int), cudaMemcpyHostToDevice, first);
  slowly_add<<<1, n, 0, first>>>(device, 10);
  cudaEventRecord(middle, first);
  const cudaError_t just_after = cudaStreamQuery(first);
  SHOW(just_after);
  SHOW(cudaGetLastError());
  SHOW(cudaStreamWaitEvent(second, middle));
  slowly_add<<<1, n, 0, second>>>(device, 100);
  SHOW(cudaMemcpyAsync(host, device, n * sizeof(int), cudaMemcpyDeviceToHost, second));
  SHOW(cudaStreamAddCallback(second, after_copy, host, 0));
  SHOW(cudaLaunchHostFunc(second, negate, host));
  SHOW(cudaEventRecord(stop, second));
  while (cudaEventQuery(stop) == cudaErrorNotReady) {
  }
  show_values("results", host, 4);
  SHOW(cudaStreamQuery(first));

  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
  printf("took over half a millisecond: %d\n", milliseconds > 0.5f);
  SHOW(cudaEventSynchronize(stop));
  SHOW(cudaMemsetAsync(device, 0, 8, cudaStreamPerThread));
  SHOW(cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, cudaStreamLegacy));
  SHOW(cudaStreamSynchronize(0));
  show_values("cleared", host, 4);
  SHOW(cudaEventDestroy(start));
  SHOW(cudaStreamDestroy(first));
  SHOW(cudaStreamDestroy(second));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFree(device));
}
