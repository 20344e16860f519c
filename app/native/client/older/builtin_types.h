// The toolkit's header of this name, with the members that CUDA 13 took out of cudaDeviceProp. nvcc reads it once more
// for the host's compiler. They are static, which leaves the struct's layout alone: all simulated devices are alike.
#pragma once
#pragma GCC system_header

#ifdef __cplusplus
#define hostNumaMultinodeIpcSupported                                                                              \
  hostNumaMultinodeIpcSupported;                                                                                   \
  static int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled, maxTexture1DLinear, \
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif
#include_next <builtin_types.h>
#undef hostNumaMultinodeIpcSupported
