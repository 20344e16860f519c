// The calls that go to the runtime just as they are. app/native/client/entries.cpp has the few that need more.
#pragma once

// clang-format off
#define WARPLOOM_FOR_EACH_CALL(X) \
  X(cudaGetLastError) X(cudaPeekAtLastError) X(cudaGetDeviceCount) X(cudaGetDevice) X(cudaSetDevice) \
  X(cudaChooseDevice) X(cudaSetDeviceFlags) X(cudaGetDeviceFlags) X(cudaGetDeviceProperties) \
  X(cudaDeviceGetAttribute) X(cudaDeviceGetLimit) X(cudaDeviceSetLimit) X(cudaDeviceGetCacheConfig) \
  X(cudaDeviceSetCacheConfig) X(cudaDeviceGetSharedMemConfig) X(cudaDeviceSetSharedMemConfig) \
  X(cudaDeviceCanAccessPeer) X(cudaDeviceEnablePeerAccess) X(cudaDeviceDisablePeerAccess) X(cudaDeviceReset) \
  X(cudaDriverGetVersion) X(cudaRuntimeGetVersion) X(cudaProfilerStart) X(cudaProfilerStop) \
  X(cudaCtxResetPersistingL2Cache) \
  \
  X(cudaMalloc) X(cudaMallocPitch) X(cudaMalloc3D) X(cudaMallocManaged) X(cudaMallocHost) X(cudaHostAlloc) \
  X(cudaMallocAsync) X(cudaFree) X(cudaFreeHost) X(cudaFreeAsync) X(cudaHostRegister) X(cudaHostUnregister) \
  X(cudaHostGetDevicePointer) X(cudaPointerGetAttributes) X(cudaMemGetInfo) X(cudaMemPrefetchAsync) X(cudaMemAdvise) \
  X(cudaStreamAttachMemAsync) X(cudaGetSymbolAddress) X(cudaGetSymbolSize) X(cudaDeviceGetDefaultMemPool) \
  X(cudaMemPoolSetAttribute) X(cudaMemPoolTrimTo) \
  \
  X(cudaMemcpy) X(cudaMemcpyAsync) X(cudaMemcpy2D) X(cudaMemcpy2DAsync) X(cudaMemcpy3D) X(cudaMemcpy3DAsync) \
  X(cudaMemcpyToSymbol) X(cudaMemcpyToSymbolAsync) X(cudaMemcpyFromSymbol) X(cudaMemcpyFromSymbolAsync) \
  X(cudaMemcpyToArray) X(cudaMemcpyFromArray) X(cudaMemcpy2DToArray) X(cudaMemcpy2DToArrayAsync) \
  X(cudaMemcpy2DFromArray) X(cudaMemcpy2DFromArrayAsync) X(cudaMemset) X(cudaMemsetAsync) X(cudaMemset2D) \
  X(cudaMemset2DAsync) X(cudaMemset3D) X(cudaMemset3DAsync) X(cudaMemcpyPeer) X(cudaMemcpyPeerAsync) \
  \
  X(cudaMallocArray) X(cudaMalloc3DArray) X(cudaFreeArray) X(cudaCreateTextureObject) X(cudaDestroyTextureObject) \
  X(cudaCreateSurfaceObject) X(cudaDestroySurfaceObject) \
  \
  X(cudaDeviceSynchronize) X(cudaDeviceGetStreamPriorityRange) X(cudaStreamCreate) X(cudaStreamCreateWithFlags) \
  X(cudaStreamCreateWithPriority) X(cudaStreamGetFlags) X(cudaStreamGetPriority) X(cudaStreamSetAttribute) \
  X(cudaStreamDestroy) X(cudaStreamSynchronize) X(cudaStreamQuery) X(cudaStreamWaitEvent) X(cudaEventCreate) \
  X(cudaEventCreateWithFlags) X(cudaEventDestroy) X(cudaEventRecord) X(cudaEventRecordWithFlags) \
  X(cudaEventSynchronize) X(cudaEventQuery) X(cudaEventElapsedTime) \
  \
  X(cudaLaunchKernel) X(cudaLaunchKernelExC) X(cudaLaunchCooperativeKernel) X(cudaFuncGetAttributes) \
  X(cudaFuncSetAttribute) X(cudaFuncSetCacheConfig) X(cudaFuncSetSharedMemConfig) \
  X(cudaOccupancyMaxActiveBlocksPerMultiprocessor) X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags) \
  X(cudaOccupancyMaxPotentialClusterSize) X(cudaOccupancyMaxActiveClusters)
// clang-format on
