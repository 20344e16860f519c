// What the device says of itself.
#include "show.h"

#define PROPERTY(name) printf("%s: %lld\n", #name, (long long)it.name)
#define ATTRIBUTE(name) show_attribute(#name, cudaDevAttr##name)

void show_attribute(const char* name, cudaDeviceAttr attribute) {
  int value = -1;
  cudaDeviceGetAttribute(&value, attribute, 0);
  printf("%s: %d\n", name, value);
}

int main() {
  int count, device;
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost | cudaDeviceScheduleBlockingSync));
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDevice(&device));
  printf("device %d of %d\n", device, count);

  cudaDeviceProp it;
  SHOW(cudaGetDeviceProperties(&it, 0));
  printf("an H100: %d\n", strstr(it.name, "H100") != nullptr);
  PROPERTY(totalGlobalMem >> 30); PROPERTY(major); PROPERTY(minor); PROPERTY(multiProcessorCount); PROPERTY(warpSize);
  PROPERTY(sharedMemPerBlock); PROPERTY(sharedMemPerBlockOptin); PROPERTY(sharedMemPerMultiprocessor);
  PROPERTY(reservedSharedMemPerBlock); PROPERTY(regsPerBlock); PROPERTY(regsPerMultiprocessor); PROPERTY(totalConstMem);
  PROPERTY(maxThreadsPerBlock); PROPERTY(maxThreadsPerMultiProcessor); PROPERTY(maxBlocksPerMultiProcessor);
  PROPERTY(memPitch); PROPERTY(memoryBusWidth); PROPERTY(l2CacheSize); PROPERTY(textureAlignment);
  PROPERTY(texturePitchAlignment); PROPERTY(surfaceAlignment); PROPERTY(maxTexture1D); PROPERTY(integrated);
  PROPERTY(canMapHostMemory); PROPERTY(concurrentKernels); PROPERTY(unifiedAddressing); PROPERTY(managedMemory);
  PROPERTY(concurrentManagedAccess); PROPERTY(cooperativeLaunch); PROPERTY(memoryPoolsSupported);
  PROPERTY(streamPrioritiesSupported); PROPERTY(canUseHostPointerForRegisteredMem); PROPERTY(hostRegisterSupported);
  show_values("maxThreadsDim", it.maxThreadsDim, 3);
  show_values("maxGridSize", it.maxGridSize, 3);
  show_values("maxTexture2D", it.maxTexture2D, 2);
  show_values("maxTexture3D", it.maxTexture3D, 3);
  show_values("maxTexture2DLayered", it.maxTexture2DLayered, 3);
  ATTRIBUTE(ClockRate); ATTRIBUTE(MemoryClockRate); ATTRIBUTE(ComputeMode); ATTRIBUTE(KernelExecTimeout);
  ATTRIBUTE(MaxBlockDimZ); ATTRIBUTE(MaxGridDimY); ATTRIBUTE(MultiProcessorCount); ATTRIBUTE(GpuOverlap);
  ATTRIBUTE(MaxSharedMemoryPerBlockOptin); ATTRIBUTE(ComputeCapabilityMajor); ATTRIBUTE(MaxTexture1DLinearWidth);
  ATTRIBUTE(SingleToDoublePrecisionPerfRatio);

  size_t stack, heap, before, after, total;
  SHOW(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  SHOW(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  printf("stack %zu, heap %zu\n", stack, heap);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  SHOW(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  void* block;
  SHOW(cudaMemGetInfo(&before, &total));
  SHOW(cudaMalloc(&block, 256 << 20));
  SHOW(cudaMemGetInfo(&after, &total));
  printf("heap %zu; %zu MiB taken\n", heap, (before - after) >> 20);
  SHOW(cudaDeviceReset());
}
