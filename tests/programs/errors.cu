// Error codes: those of calls, those of launches, and the sticky ones that a kernel leaves behind.
// cases: calls launches null misaligned assertion trap
#include <assert.h>

#include "show.h"

__device__ int table[4];

__global__ void store(int* out) { *out = 1; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void insist(int value) { assert(value > 0); }
__global__ void give_up() { __trap(); }

void calls(int* device) {
  int host[64] = {}, value;
  int* pointer = host;
  SHOW(cudaSetDevice(7));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  printf("%s; %s\n", cudaGetErrorString(cudaSuccess), cudaGetErrorString(cudaErrorIllegalAddress));
  SHOW(cudaMalloc(&pointer, size_t(1) << 42));
  printf("null: %d\n", pointer == nullptr);
  SHOW(cudaMalloc(&pointer, 0));
  printf("null: %d\n", pointer == nullptr);
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaMemcpy(device, host, 65, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 8, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(9)));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 4, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 4, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 4, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 4, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2D(device, 4, host, 16, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 65));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 1));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));

  SHOW(cudaMallocHost(&pointer, 64));
  SHOW(cudaMemcpy(pointer, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pointer, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset(pointer, 0, 4));
  SHOW(cudaFree(pointer));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));

  cudaEvent_t recorded, unrecorded, untimed;
  float time;
  cudaEventCreate(&recorded);
  cudaEventCreate(&unrecorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(recorded);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  SHOW(cudaEventElapsedTime(&time, recorded, unrecorded));
  SHOW(cudaEventElapsedTime(&time, recorded, untimed));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
}

#define TRY(...) (__VA_ARGS__, printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))

void launches(int* device) {
  TRY(store<<<1, 1025>>>(device));
  TRY(store<<<0, 1>>>(device));
  TRY(store<<<1, dim3(1, 1, 65)>>>(device));
  TRY(store<<<dim3(1, 65536), 1>>>(device));
  TRY(store<<<1, 1, 49153>>>(device));
  TRY(store<<<1, 1, 49152>>>(device));
  TRY(bounded<<<1, 65>>>());
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
  SHOW(cudaLaunchCooperativeKernel(bounded, 100000, 64, nullptr));
  SHOW(cudaLaunchKernel((void*)calls, 1, 1, nullptr, 0, 0));
  SHOW(cudaDeviceSynchronize());
}

void aftermath(int* device) {
  int value;
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaFree(device));
  SHOW(cudaMalloc(&device, 4));
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
}

int main(int, char** arguments) {
  const auto is = [&](const char* name) { return strcmp(arguments[1], name) == 0; };
  int* device;
  cudaMalloc(&device, 64);
  if (is("calls")) return calls(device), 0;
  if (is("launches")) return launches(device), 0;
  if (is("null")) store<<<1, 1>>>(nullptr);
  if (is("misaligned")) store<<<1, 1>>>((int*)((char*)device + 1));
  if (is("assertion")) insist<<<1, 1>>>(0);
  if (is("trap")) give_up<<<1, 1>>>();
  const cudaError_t of_the_launch = cudaGetLastError();
  SHOW(of_the_launch);
  aftermath(device);
}
