// Work in two streams, with and without something to put it in order.
#include <thread>

#include "cases.h"

const int n = 256;
const size_t bytes = n * sizeof(int);
int *x, *y, *pinned, host[64 * 1024];
cudaStream_t a, b;
cudaEvent_t done;
__device__ int counter;
__constant__ int weights[4];

__global__ void set(int* out, int value, int step = 1) { out[threadIdx.x * step] = value + threadIdx.x; }
__global__ void twice(const int* in, int* out, int step = 1) { out[threadIdx.x] = 2 * in[threadIdx.x * step]; }
__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void raise_to(int* most, int value) {
  for (int seen = *most; seen < value;) seen = atomicCAS(most, seen, value);
}
__global__ void count_pairs(int* pairs, int own) {
  pairs[3 * threadIdx.x + own] = own;
  atomicAdd(&pairs[3 * threadIdx.x + 2], 1);
}
__global__ void bump() { ++counter; }
__global__ void weigh(int* out) { out[threadIdx.x] = weights[threadIdx.x % 4]; }
__global__ void look_up(cudaTextureObject_t table, int* out) { out[threadIdx.x] = tex1Dfetch<int>(table, threadIdx.x); }
__global__ void produce(int* data, int* flag) {
  *data = 42;
  __threadfence();
  atomicExch(flag, 1);
}
__global__ void consume(int* data, int* flag) {
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  *data += 1;
}

void prepare() {
  cudaMalloc(&x, bytes), cudaMalloc(&y, bytes), cudaMallocHost(&pinned, bytes);
  cudaMemset(x, 0, bytes), cudaMemset(y, 0, bytes);
  cudaEventCreate(&done);
  cudaDeviceSynchronize();
}

void create(unsigned flags = 0) { cudaStreamCreateWithFlags(&a, flags), cudaStreamCreateWithFlags(&b, flags); }

CASE(read_after_write) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  twice<<<1, 1, 0, b>>>(x + 9, y);  // error stream_race: twice in stream 2 reads x[9], which set writes in stream 1
}

CASE(write_after_read) {
  create();
  twice<<<1, n, 0, a>>>(x, y);
  set<<<1, 1, 0, b>>>(x + 100, 1);  // error stream_race: writes x[100], which twice reads
}

CASE(two_writes) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  set<<<1, n, 0, b>>>(x, 2);  // error stream_race: writes x[0], which set writes
}

CASE(two_writes_of_the_same) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  set<<<1, n, 0, b>>>(x, 1);  // warning stream_race: harmless
}

CASE(two_reads) {
  create();
  twice<<<1, n / 2, 0, a>>>(x, y);
  twice<<<1, n / 2, 0, b>>>(x, y + n / 2);
}

CASE(interleaved) {
  create();
  set<<<1, n / 2, 0, a>>>(x, 1, 2);
  set<<<1, n / 2, 0, b>>>(x + 1, 2, 2);
  twice<<<1, n / 2, 0, a>>>(x, y, 2);
}

CASE(interleaved_but_for_one) {
  create();
  set<<<1, n / 2, 0, a>>>(x, 1, 2);
  set<<<1, 2, 0, b>>>(x + 1, 2, 101);  // error stream_race: x[102]
}

CASE(kernel_after_upload) {
  create();
  cudaMemcpyAsync(x, pinned, bytes, cudaMemcpyHostToDevice, a);
  twice<<<1, n, 0, b>>>(x, y);  // error stream_race: which cudaMemcpyAsync writes
}

CASE(kernel_after_a_large_pageable_upload) {
  create();
  int* large;
  cudaMalloc(&large, sizeof host);
  cudaMemcpyAsync(large, host, sizeof host, cudaMemcpyHostToDevice, a);
  twice<<<1, n, 0, b>>>(large, y);  // error stream_race: large[0]
}

CASE(download_after_kernel) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  cudaMemcpyAsync(host, x, bytes, cudaMemcpyDeviceToHost, b);  // error stream_race: cudaMemcpyAsync in stream 2 reads
}

CASE(one_staging_buffer) {
  create();
  cudaMemcpyAsync(pinned, x, bytes, cudaMemcpyDeviceToHost, a);
  cudaMemcpyAsync(y, pinned, bytes, cudaMemcpyHostToDevice, b);  // error stream_race: of pinned
}

CASE(columns_of_one_matrix) {
  create();
  cudaMemset2DAsync(x, 64, 0, 32, 16, a);
  cudaMemcpy2DAsync(x + 8, 64, pinned, 32, 32, 16, cudaMemcpyHostToDevice, b);
}

CASE(columns_that_overlap) {
  create();
  cudaMemcpy2DAsync(x + 8, 64, pinned, 32, 32, 16, cudaMemcpyHostToDevice, b);
  cudaMemset2DAsync(x, 64, 0, 33, 16, a);  // error stream_race: byte 32 of x
}

CASE(pipeline_in_chunks) {
  create(cudaStreamNonBlocking);
  for (int first = 0; first < n; first += 32) {
    const cudaStream_t stream = first % 64 == 0 ? a : b;
    cudaMemcpyAsync(x + first, pinned + first, 128, cudaMemcpyHostToDevice, stream);
    twice<<<1, 32, 0, stream>>>(x + first, y + first);
    cudaMemcpyAsync(pinned + first, y + first, 128, cudaMemcpyDeviceToHost, stream);
  }
}

CASE(the_default_stream_takes_turns) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  cudaMemset(y, 0, bytes);
  twice<<<1, n, 0, b>>>(x, y);
  cudaMemcpy(host, y, bytes, cudaMemcpyDeviceToHost);
}

CASE(but_not_with_a_non_blocking_one) {
  create(cudaStreamNonBlocking);
  set<<<1, n, 0, a>>>(x, 1);
  cudaMemcpy(host, x, bytes, cudaMemcpyDeviceToHost);  // error stream_race: non-blocking
}

CASE(a_fill_does_not_wait) {
  create(cudaStreamNonBlocking);
  cudaMemset(x, 0, bytes);
  count<<<1, n, 0, a>>>(x);  // error stream_race: which cudaMemset writes in the default stream
}

CASE(a_copy_waits) {
  create(cudaStreamNonBlocking);
  cudaMemcpy(x, host, bytes, cudaMemcpyHostToDevice);
  count<<<1, n, 0, a>>>(x);
}

CASE(a_stream_created_later) {
  twice<<<1, n>>>(x, y);
  create(cudaStreamNonBlocking);
  set<<<1, n, 0, a>>>(x, 1);  // error stream_race: which twice reads
}

CASE(a_stream_created_later_for_the_gaps) {
  twice<<<1, n / 2>>>(x, y, 2);
  create(cudaStreamNonBlocking);
  set<<<1, n / 2, 0, a>>>(x + 1, 1, 2);
}

CASE(an_event) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  twice<<<1, n, 0, b>>>(x, y);
}

CASE(an_event_recorded_too_soon) {
  create();
  cudaEventRecord(done, a);
  set<<<1, n, 0, a>>>(x, 1);
  cudaStreamWaitEvent(b, done);
  twice<<<1, n, 0, b>>>(x, y);  // error stream_race: cudaStreamWaitEvent
}

CASE(the_host_waits_in_each_way) {
  create(cudaStreamNonBlocking);
  set<<<1, n, 0, a>>>(x, 1);
  cudaStreamSynchronize(a);
  set<<<1, n, 0, b>>>(x, 2);
  cudaEventRecord(done, b), cudaEventSynchronize(done);
  set<<<1, n, 0, a>>>(x, 3);
  while (cudaStreamQuery(a) == cudaErrorNotReady) {}
  set<<<1, n, 0, b>>>(x, 4);
  cudaEventRecord(done, b);
  while (cudaEventQuery(done) == cudaErrorNotReady) {}
  set<<<1, n, 0, a>>>(x, 5);
  static volatile bool is_told = false;
  cudaLaunchHostFunc(a, [](void*) { is_told = true; }, nullptr);
  while (!is_told) {}
  set<<<1, n, 0, b>>>(x, 6);
}

CASE(the_host_waits_for_the_wrong_stream) {
  create();
  set<<<1, n, 0, a>>>(x, 1);
  cudaStreamSynchronize(b);
  twice<<<1, n, 0, b>>>(x, y);  // error stream_race: x[0]
}

CASE(streams_of_two_threads) {
  set<<<1, n, 0, cudaStreamPerThread>>>(x, 1);
  std::thread([] {
    twice<<<1, n, 0, cudaStreamPerThread>>>(x, y);  // error stream_race: x[0]
  }).join();
}

CASE(a_threads_stream_and_the_default) {
  set<<<1, n, 0, cudaStreamPerThread>>>(x, 1);
  twice<<<1, n>>>(x, y);
}

CASE(atomics_on_both_sides) {
  create();
  for (cudaStream_t stream : {a, b}) count<<<2, n, 0, stream>>>(y);
  raise_to<<<1, 1, 0, a>>>(y + 1, 5);
  raise_to<<<1, 1, 0, b>>>(y + 1, 9);
  count_pairs<<<1, 64, 0, a>>>(x, 0);
  count_pairs<<<1, 64, 0, b>>>(x, 1);
}

CASE(an_atomic_on_one_side) {
  create();
  count<<<1, n, 0, a>>>(x);
  twice<<<1, 1, 0, b>>>(x, y);  // error stream_race: which count writes
}

CASE(a_flag_between_kernels) {
  create();
  produce<<<1, 1, 0, a>>>(x, y);
  consume<<<1, 1, 0, b>>>(x, y);
}

CASE(a_variable) {
  create();
  bump<<<1, 1, 0, a>>>();
  bump<<<1, 1, 0, b>>>();  // error stream_race: counter
}

CASE(constants_set_too_soon) {
  create();
  weigh<<<1, n, 0, a>>>(x);
  cudaMemcpyToSymbolAsync(weights, pinned, 8, 0, cudaMemcpyHostToDevice, b);  // error stream_race: weights[0]
}

CASE(a_texture) {
  create();
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {x, cudaCreateChannelDesc<int>(), bytes};
  cudaTextureDesc wishes{};
  cudaTextureObject_t table;
  cudaCreateTextureObject(&table, &resource, &wishes, nullptr);
  set<<<1, n, 0, a>>>(x, 1);
  look_up<<<1, n, 0, b>>>(table, y);  // error stream_race: look_up in stream 2 reads x,
}

CASE(freed_in_another_stream) {
  create();
  int* scratch;
  cudaMallocAsync(&scratch, bytes, a);
  set<<<1, n, 0, a>>>(scratch, 1);
  cudaFreeAsync(scratch, b);  // error stream_race: frees scratch
}

CASE(addresses_that_are_used_again) {
  create();
  for (int i = 0; i < 200; ++i) {
    const cudaStream_t stream = i % 2 == 0 ? a : b;
    int* scratch;
    cudaMallocAsync(&scratch, bytes, stream);
    set<<<1, 32, 0, stream>>>(scratch, i);
    cudaFreeAsync(scratch, stream);
  }
}
