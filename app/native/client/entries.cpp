// The CUDA runtime's functions, as a program links against them.
#include <cuda_runtime_api.h>

#include "app/cuda/call_names.h"
#include "app/native/client/forward.h"
#include "app/native/client/include/cuda_profiler_api.h"

using warploom::runtime::client::ask;
using warploom::runtime::client::ask_from;
using warploom::runtime::client::is_in_a_callback;
using warploom::runtime::client::result_of;
using warploom::runtime::client::type_of;

namespace {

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

// The runtime empties `call` if it goes into a graph.
cudaError_t launch_host_function(const char* name, cudaStream_t stream, cudaHostNodeParams call) {
  const cudaError_t error = ask(name, stream, &call);
  return call.fn == nullptr ? error : call_back(error, [&] { call.fn(call.userData); });
}

// The runtime stops at each host node.
cudaError_t launch_graph(const char* name, cudaGraphExec_t graph, cudaStream_t stream) {
  cudaHostNodeParams next{};
  cudaError_t error = ask(name, graph, stream, &next);
  while (error == cudaSuccess && next.fn != nullptr) {
    call_back(error, [&] { next.fn(next.userData); });
    error = ask("resume_graph", &next);
  }
  return error;
}

}  // namespace

// With nvcc's --default-stream per-thread, the header gives a call that has a stream one of these two endings.
#define FORWARD_NAMED(name, linked) FORWARD_AS(name, linked, find_##linked, #linked)
#define FORWARD(name) FORWARD_NAMED(name, name) FORWARD_NAMED(name, name##_ptds) FORWARD_NAMED(name, name##_ptsz)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-redundant-declaration): the names are NVIDIA's
extern "C" {

WARPLOOM_FOR_EACH_CALL(FORWARD)  // NOLINT(misc-use-anonymous-namespace): an ifunc needs the plain name

const char* cudaGetErrorName(cudaError_t error) { return text_of(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return text_of(__func__, error); }

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return launch_host_function(__func__, stream, {function, data});
}

cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return launch_host_function(__func__, stream, {function, data});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  return add_callback(__func__, stream, function, data, flags);
}

cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
  return add_callback(__func__, stream, function, data, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return launch_graph(__func__, graph, stream);
}
cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t graph, cudaStream_t stream) {
  return launch_graph(__func__, graph, stream);
}

// See warploom_lacking.h.
void warploom_lacks(const char* name) { ask("lacking", name, std::strlen(name)); }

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
