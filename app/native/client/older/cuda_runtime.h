// The toolkit's header of this name, with what CUDA 13 took out of it. Only a source that does not build without this
// gets it. app/native/older_cuda.cpp has the note for each name.
#pragma once
#pragma GCC system_header

#include <builtin_types.h>
#include_next <cuda_runtime.h>

#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

#ifdef __cplusplus

inline int warploom_attribute(cudaDeviceAttr which) {
  int value = 0;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}
__attribute__((weak)) int cudaDeviceProp::clockRate = warploom_attribute(cudaDevAttrClockRate);
__attribute__((weak)) int cudaDeviceProp::memoryClockRate = warploom_attribute(cudaDevAttrMemoryClockRate);
__attribute__((weak)) int cudaDeviceProp::computeMode = warploom_attribute(cudaDevAttrComputeMode);
__attribute__((weak)) int cudaDeviceProp::deviceOverlap = warploom_attribute(cudaDevAttrGpuOverlap);
__attribute__((weak)) int cudaDeviceProp::kernelExecTimeoutEnabled = warploom_attribute(cudaDevAttrKernelExecTimeout);
__attribute__((weak)) int cudaDeviceProp::maxTexture1DLinear = warploom_attribute(cudaDevAttrMaxTexture1DLinearWidth);
__attribute__((weak)) int cudaDeviceProp::singleToDoublePrecisionPerfRatio =
    warploom_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
__attribute__((weak)) int cudaDeviceProp::cooperativeMultiDeviceLaunch = 0;

inline cudaMemLocation warploom_location(int device) {
  cudaMemLocation location = {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                              {device}};
  return location;
}
inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, warploom_location(device), 0, stream);
}
inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, bytes, advice, warploom_location(device));
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, 0, count);
}

// When nvcc reads a source for the host, the toolkit still declares these.
#ifdef __CUDA_ARCH__
// NOLINTBEGIN(bugprone-reserved-identifier): the names are NVIDIA's
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
// NOLINTEND(bugprone-reserved-identifier)
#endif

#endif
