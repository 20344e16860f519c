// The driver's functions, as a program links against them or looks them up.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "app/cuda/call_names.h"
#include "app/native/client/forward.h"
#include "errors_of_the_driver.h"

using warploom::runtime::client::ask;
using warploom::runtime::client::result_of;
using warploom::runtime::client::type_of;

// The header turns many of the names into ones that end in _v2.
#define FORWARD_TO_DRIVER(name) FORWARD_AS(name, name, find_##name, #name)
// NOLINTNEXTLINE(bugprone-macro-parentheses): two strings are joined
#define FORWARD_WITH_ENDING(name, ending, asked) FORWARD_AS(name, name##ending, find_##name##ending, asked #ending)
#define FORWARD_IN_A_STREAM(name)            \
  FORWARD_AS(name, name, find_##name, #name) \
  FORWARD_WITH_ENDING(name, _ptds, #name) FORWARD_WITH_ENDING(name, _ptsz, #name)

// NOLINTBEGIN(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name): NVIDIA's own
extern "C" {
WARPLOOM_FOR_EACH_DRIVER_CALL(FORWARD_TO_DRIVER)  // NOLINT(misc-use-anonymous-namespace): an ifunc needs the plain name
WARPLOOM_FOR_EACH_DRIVER_CALL_IN_A_STREAM(FORWARD_IN_A_STREAM)  // NOLINT(misc-use-anonymous-namespace)

// These are in no header of today's, or under another name.
CUresult cuProfilerStart() { return ask<CUresult>(__func__); }
CUresult cuProfilerStop() { return ask<CUresult>(__func__); }
CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return ask<CUresult>(__func__, context, flags, device);
}
CUresult first_elapsed_time(float* milliseconds, CUevent start, CUevent stop) asm("cuEventElapsedTime");
CUresult first_elapsed_time(float* milliseconds, CUevent start, CUevent stop) {
  return cuEventElapsedTime(milliseconds, start, stop);
}
}

namespace {

// `load` is given the file's bytes.
template <typename Load>
CUresult load_from(const char* path, Load load) {
  std::FILE* file = path == nullptr ? nullptr : std::fopen(path, "rb");
  if (file == nullptr) return CUDA_ERROR_FILE_NOT_FOUND;
  const long size = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  void* bytes = size < 0 || std::fseek(file, 0, SEEK_SET) != 0 ? nullptr : std::calloc(size + 1, 1);
  const bool is_read = bytes != nullptr && std::fread(bytes, 1, size, file) == size_t(size);
  const CUresult result = is_read ? load(bytes) : CUDA_ERROR_INVALID_IMAGE;
  std::free(bytes);
  std::fclose(file);
  return result;
}

CUresult refuse_im2col() { return ask<CUresult>("cuTensorMapEncodeIm2col"); }

// A name stands for its latest version, and these have had another that takes other arguments.
void* version_of(std::string_view name, int version) {
  if (name == "cuCtxGetDevice" && version >= 13000) return reinterpret_cast<void*>(cuCtxGetDevice_v2);
  if (name == "cuCtxSynchronize" && version >= 13000) return reinterpret_cast<void*>(cuCtxSynchronize_v2);
  if (name == "cuCtxCreate" && version < 11040) return reinterpret_cast<void*>(cuCtxCreate_v2);
  return nullptr;
}

bool is_another_version(std::string_view name, int version) {
  return (name == "cuCtxCreate" && version < 12050) || (name == "cuStreamGetCtx" && version >= 12050) ||
         ((name == "cuMemAdvise" || name == "cuMemPrefetchAsync") && version < 12020);
}

// What we lack is there too if this is the shared library, and stops the program when it is called.
void* lacking(const char* name) {
  Dl_info own{};
  ::dladdr(reinterpret_cast<void*>(refuse_im2col), &own);
  void* library = own.dli_fname == nullptr ? nullptr : ::dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return library == nullptr ? nullptr : ::dlsym(library, name);
}

void* function_named(const char* name, int version, bool has_own_streams) {
  const std::string_view wanted = name;
  if (void* function = version_of(wanted, version); function != nullptr || is_another_version(wanted, version))
    return function;
#define IS(known, address) \
  if (wanted == (known)) return reinterpret_cast<void*>(address);
#define IS_PLAIN(known) IS(#known, known)
#define IN_OWN_STREAM(linked) linked##_ptsz
#define OWN_STREAM_OF(linked) IN_OWN_STREAM(linked)
#define IS_IN_A_STREAM(known) IS(#known, has_own_streams ? OWN_STREAM_OF(known) : (known))
  // clang-format off
  WARPLOOM_FOR_EACH_DRIVER_CALL(IS_PLAIN)
  WARPLOOM_FOR_EACH_DRIVER_CALL_IN_A_STREAM(IS_IN_A_STREAM)
  IS_PLAIN(cuGetErrorName) IS_PLAIN(cuGetErrorString) IS_PLAIN(cuGetProcAddress) IS_PLAIN(cuGetExportTable)
  IS_PLAIN(cuModuleLoad) IS_PLAIN(cuLibraryLoadFromFile) IS_PLAIN(cuLaunchHostFunc) IS_PLAIN(cuStreamAddCallback)
  IS_PLAIN(cuGraphLaunch) IS_PLAIN(cuOccupancyMaxPotentialBlockSize) IS_PLAIN(cuProfilerStart) IS_PLAIN(cuProfilerStop)
  IS("cuTensorMapEncodeIm2col", refuse_im2col)
  return lacking(name);
  // clang-format on
}

cudaError_t look_up(const char* name, void** function, unsigned version, unsigned long long flags,
                    cudaDriverEntryPointQueryResult* found) {
  if (name == nullptr || function == nullptr) return cudaErrorInvalidValue;
  *function = function_named(name, int(version), flags == cudaEnablePerThreadDefaultStream);
  if (found != nullptr)
    *found = *function != nullptr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  return cudaSuccess;
}

}  // namespace

extern "C" {

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found) {
  return CUresult(look_up(name, function, version, flags, reinterpret_cast<cudaDriverEntryPointQueryResult*>(found)));
}

// NVIDIA does not say what its tables hold.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) { return CUDA_ERROR_NOT_SUPPORTED; }

CUresult cuGetErrorName(CUresult error, const char** name) {
#define NAME(code) error == (code) ? #code:
  *name = WARPLOOM_FOR_EACH_ERROR(NAME) nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  if (cuGetErrorName(error, text) != CUDA_SUCCESS) return CUDA_ERROR_INVALID_VALUE;
  return *text = cudaGetErrorString(cudaError_t(error)), CUDA_SUCCESS;
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return load_from(path, [&](const void* image) { return ask<CUresult>("cuModuleLoad", module, image); });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                               unsigned count, CUlibraryOption* own_options, void** own_values, unsigned own_count) {
  return load_from(path, [&](const void* image) {
    return ask<CUresult>("cuLibraryLoadFromFile", library, image, options, values, count, own_options, own_values,
                         own_count);
  });
}

// These three call back into the program, which the runtime's versions know how to do.
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return CUresult(cudaLaunchHostFunc(stream, function, data));
}
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void* data, unsigned flags) {
  // NOLINTNEXTLINE(bugprone-casting-through-void): the two differ only in the name of the status's type
  const auto callback = reinterpret_cast<cudaStreamCallback_t>(reinterpret_cast<void*>(function));
  return CUresult(cudaStreamAddCallback(stream, callback, data, flags));
}
CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) { return CUresult(cudaGraphLaunch(graph, stream)); }

// The largest block of those that put the most threads on an SM.
CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function, CUoccupancyB2DSize shared_for,
                                          size_t shared_bytes, int limit) {
  constexpr int kWarp = 32;
  int most = 0;
  int sms = 0;
  CUdevice device = 0;
  CUresult result = cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
  if (result != CUDA_SUCCESS) return result;
  if (grid == nullptr || block == nullptr || limit < 0) return CUDA_ERROR_INVALID_VALUE;
  cuCtxGetDevice(&device);
  cuDeviceGetAttribute(&sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  *grid = *block = 0;
  for (int threads = limit > 0 && limit < most ? limit : most; threads > 0 && result == CUDA_SUCCESS;
       threads = (threads - 1) / kWarp * kWarp) {
    int blocks = 0;
    result = cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads,
                                                         shared_for != nullptr ? shared_for(threads) : shared_bytes);
    if (blocks * sms * threads > *grid * *block) *grid = blocks * sms, *block = threads;
  }
  return result;
}

#define LOOK_UP(ending)                                                                                     \
  cudaError_t cudaGetDriverEntryPoint##ending(const char* name, void** function, unsigned long long flags,  \
                                              cudaDriverEntryPointQueryResult* found) {                     \
    return look_up(name, function, CUDA_VERSION, flags, found);                                             \
  }                                                                                                         \
  cudaError_t cudaGetDriverEntryPointByVersion##ending(const char* name, void** function, unsigned version, \
                                                       unsigned long long flags,                            \
                                                       cudaDriverEntryPointQueryResult* found) {            \
    return look_up(name, function, version, flags, found);                                                  \
  }
LOOK_UP()
LOOK_UP(_ptsz)
}
// NOLINTEND(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name)
