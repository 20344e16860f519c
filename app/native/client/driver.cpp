// The few functions of the driver that a runtime program needs for tensor maps, to link against or to look up.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "app/native/client/forward.h"

using warploom::runtime::client::ask;

namespace {

CUresult refuse_im2col() { return ask<CUresult>("cuTensorMapEncodeIm2col"); }

cudaError_t look_up(const char* name, void** function, cudaDriverEntryPointQueryResult* found) {
  const auto is = [&](const char* known, auto* address) {
    if (std::strcmp(name, known) == 0) *function = reinterpret_cast<void*>(address);
  };
  if (name == nullptr || function == nullptr) return cudaErrorInvalidValue;
  *function = nullptr;
  is("cuTensorMapEncodeTiled", cuTensorMapEncodeTiled);
  is("cuTensorMapReplaceAddress", cuTensorMapReplaceAddress);
  is("cuTensorMapEncodeIm2col", refuse_im2col);
  is("cuGetErrorName", cuGetErrorName);
  is("cuGetErrorString", cuGetErrorString);
  is("cuInit", cuInit);
  if (found != nullptr)
    *found = *function != nullptr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are NVIDIA's
extern "C" {

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return ask<CUresult>(__func__, map, type, rank, address, sizes, strides, box, steps, interleave, swizzle, promotion,
                       fill);
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address) { return ask<CUresult>(__func__, map, address); }

// These calls give no other codes.
CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
          : error == CUDA_ERROR_NOT_SUPPORTED ? "CUDA_ERROR_NOT_SUPPORTED"
          : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
                                              : "CUDA_ERROR_UNKNOWN";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return *text = cudaGetErrorString(cudaError_t(error)), CUDA_SUCCESS;
}

#define LOOK_UP(ending)                                                                                         \
  cudaError_t cudaGetDriverEntryPoint##ending(const char* name, void** function, unsigned long long /*flags*/,  \
                                              cudaDriverEntryPointQueryResult* found) {                         \
    return look_up(name, function, found);                                                                      \
  }                                                                                                             \
  cudaError_t cudaGetDriverEntryPointByVersion##ending(const char* name, void** function, unsigned /*version*/, \
                                                       unsigned long long /*flags*/,                            \
                                                       cudaDriverEntryPointQueryResult* found) {                \
    return look_up(name, function, found);                                                                      \
  }
LOOK_UP()
LOOK_UP(_ptsz)
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
