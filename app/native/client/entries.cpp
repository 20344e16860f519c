// The CUDA runtime's functions, as a program links against them.
#include <cuda_runtime_api.h>

#include "app/cuda/call_names.h"
#include "app/native/client/channel.h"
#include "app/native/client/include/cuda_profiler_api.h"

namespace {

using warploom::runtime::client::ask_from;
using warploom::runtime::client::is_in_a_callback;

template <typename... Arguments>
cudaError_t ask(const char* name, Arguments... arguments) {
  return cudaError_t(ask_from(nullptr, name, arguments...));
}

// A function's type with no default arguments, which a second declaration may not repeat.
template <typename... Arguments>
std::type_identity<cudaError_t(Arguments...)> type_of(cudaError_t (*)(Arguments...));

// A <<<>>> puts its configuration here, then works out its arguments, which may launch kernels too.
struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  const void* site = nullptr;
};
thread_local std::array<Configuration, 16> configurations;
thread_local size_t depth = 0;

const char* text_of(const char* call, cudaError_t error) {
  static std::array<std::array<std::array<char, 512>, 1001>, 2> texts;
  char* text = texts[std::strcmp(call, "cudaGetErrorName") == 0][unsigned(error) < 1000 ? error : 1000].data();
  if (*text == '\0') ask(call, error, text, sizeof(texts[0][0]));
  return text;
}

// The work before a callback has been done by the time that the runtime answers.
template <typename Callback>
cudaError_t call_back(cudaError_t error, Callback callback) {
  if (error != cudaSuccess) return error;
  is_in_a_callback = true;
  callback();
  is_in_a_callback = false;
  return error;
}

cudaError_t add_callback(const char* call, cudaStream_t stream, cudaStreamCallback_t function, void* data,
                         unsigned flags) {
  cudaError_t status = cudaSuccess;
  return call_back(ask(call, stream, &status, flags), [&] { function(stream, status, data); });
}

}  // namespace

// The loader binds each name to a function that takes whatever NVIDIA's header says that it takes.
#define FORWARD_AS(name, linked)                                         \
  [[gnu::used]] static decltype(&(name)) find_##linked() {               \
    return [](auto... arguments) { return ask(#linked, arguments...); }; \
  }                                                                      \
  [[gnu::ifunc("find_" #linked)]] decltype(type_of(name))::type linked;
// With nvcc's --default-stream per-thread, the header gives a call that has a stream one of these two endings.
#define FORWARD(name) FORWARD_AS(name, name) FORWARD_AS(name, name##_ptds) FORWARD_AS(name, name##_ptsz)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-redundant-declaration): the names are NVIDIA's
extern "C" {

WARPLOOM_FOR_EACH_CALL(FORWARD)  // NOLINT(misc-use-anonymous-namespace): an ifunc needs the plain name

const char* cudaGetErrorName(cudaError_t error) { return text_of(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return text_of(__func__, error); }

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_back(ask(__func__, stream), [&] { function(data); });
}

cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_back(ask(__func__, stream), [&] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  return add_callback(__func__, stream, function, data, flags);
}

cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  return add_callback(__func__, stream, function, data, flags);
}

// The rest are called by the code that nvcc generates.
void** __cudaRegisterFatBinary(void* binary) { return ask(__func__, binary), static_cast<void**>(binary); }
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
char __cudaInitModule(void** binary) { return char(ask(__func__, binary) == cudaSuccess); }

void __cudaRegisterFunction(void** binary, const char* stub, char* /*symbol*/, const char* name, ...) {
  ask(__func__, binary, stub, name, std::strlen(name));
}

void __cudaRegisterVar(void** binary, char* shadow, char* /*symbol*/, const char* name, int /*is_extern*/, size_t bytes,
                       ...) {
  ask(__func__, binary, shadow, name, std::strlen(name), bytes);
}

void __cudaRegisterManagedVar(void** binary, void** pointer, char* /*symbol*/, const char* name, int /*is_extern*/,
                              size_t bytes, ...) {
  ask(__func__, binary, pointer, name, std::strlen(name), bytes);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  configurations[depth++ % configurations.size()] = {grid, block, shared_bytes, stream, __builtin_return_address(0)};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  if (depth == 0) return cudaErrorMissingConfiguration;
  const Configuration& it = configurations[--depth % configurations.size()];
  *grid = it.grid;
  *block = it.block;
  *shared_bytes = it.shared_bytes;
  *stream = it.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) { return *kernel = stub, cudaSuccess; }

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  const void* site = configurations[depth % configurations.size()].site;
  return cudaError_t(ask_from(site, "<<<>>>", kernel, grid, block, arguments, shared_bytes, stream));
}

cudaError_t __cudaLaunchKernel_ptsz(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                                    cudaStream_t stream) {
  return __cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes,
                            stream == nullptr ? cudaStreamPerThread : stream);  // NOLINT(performance-no-int-to-ptr)
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-redundant-declaration)
