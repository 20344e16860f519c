#include "app/cuda/calls/calls.h"

#include "app/cuda/checks/mistakes.h"

namespace warploom::runtime {
namespace {

// As an H100 answers. The last two are the client's own.
bool works_in_a_callback(std::string_view call) {
  constexpr auto kCalls = std::to_array<std::string_view>({"cudaGetLastError", "cudaPeekAtLastError",
                                                           "cudaGetErrorName", "cudaGetErrorString",
                                                           "cudaGetDeviceCount", "cudaEventQuery", "fault", "lacking"});
  return std::ranges::count(kCalls, call) > 0;
}

}  // namespace

Calls::Calls() {
  for (const auto add_family :
       {add_device_calls, add_memory_calls, add_copy_calls, add_texture_calls, add_stream_calls, add_kernel_calls,
        add_tensor_map_calls, add_graph_calls, add_cublas_calls, add_curand_calls, add_driver_calls})
    add_family(*this);
}

cudaError_t Calls::answer(Runtime& runtime, const Caller& caller, std::string_view arguments) const {
  const Call& call = table_.at(caller.call);
  runtime.begin(caller);
  if (caller.call.starts_with("cuda") && !caller.call.starts_with("cudaGetError"))
    runtime.contexts.follow_the_runtime(caller.thread, runtime.current_device());
  try {
    if (runtime.fault && runtime.fault->is_seen && call.after_a_fault == AfterAFault::fails)
      throw Failure(runtime.fault->code);
    if (caller.is_in_a_callback && !works_in_a_callback(caller.call))
      fail(cudaErrorNotPermitted, kFailedCall, "cuda.in_a_callback"_id);
    ByteReader reader(arguments, "format.call"_id);
    return call.serve(runtime, reader);
  } catch (const Failure& failure) {
    report_failure(runtime, failure);
    if (call.library_status) return cudaError_t(failure.status.value_or(*call.library_status));
    return call.is_the_drivers ? failure.code : runtime.last_errors[caller.thread] = failure.code;
  }
}

}  // namespace warploom::runtime
