// Each thread's null stream is its own, and takes no turns with others.
// Flags: --default-stream=per-thread
#include "cases.h"

int *x, host[32];
cudaStream_t other;

__global__ void set(int* out) { out[threadIdx.x] = threadIdx.x; }

void prepare() { cudaMalloc(&x, sizeof host), cudaStreamCreate(&other); }

CASE(all_in_the_threads_stream) {
  cudaMemsetAsync(x, 0, sizeof host);
  set<<<1, 32>>>(x);
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
}

CASE(a_copy_after_another_stream) {
  set<<<1, 32, 0, other>>>(x);
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);  // error stream_race: cudaMemcpy in stream 2
}

CASE(a_launch_after_another_stream) {
  cudaMemsetAsync(x, 0, sizeof host, other);
  set<<<1, 32>>>(x);  // error stream_race: set in stream 2
}
