#include "app/cuda/driver_calls/table.h"

namespace warploom::runtime {
namespace {

void require_ready(Runtime& runtime, DriverTable::Needs needs) {
  if (needs == DriverTable::Needs::nothing) return;
  if (!runtime.contexts.has_started) fail(cudaErrorInitializationError, kFailedCall, "driver_api.not_started"_id);
  if (needs == DriverTable::Needs::start) return;
  const std::vector<Address>& stack = runtime.contexts.stack_of(runtime.thread());
  if (stack.empty()) fail(cudaErrorDeviceUninitialized, kFailedCall, "driver_api.no_context"_id);
  runtime.contexts.at(stack.back());
}

// The codes between these two are the runtime's own.
cudaError_t as_the_driver_has_it(cudaError_t code) {
  if (code == cudaErrorInvalidDeviceFunction) return cudaErrorInvalidResourceHandle;
  return code > cudaErrorCudartUnloading && code < cudaErrorNoDevice ? cudaErrorInvalidValue : code;
}

void add_queue_calls(DriverTable& table) {
  constexpr auto kAlike = std::to_array<std::pair<const char*, const char*>>({
      {"cuStreamCreate", "cudaStreamCreateWithFlags"},
      {"cuStreamCreateWithPriority", "cudaStreamCreateWithPriority"},
      {"cuStreamDestroy", "cudaStreamDestroy"},
      {"cuStreamGetFlags", "cudaStreamGetFlags"},
      {"cuStreamGetPriority", "cudaStreamGetPriority"},
      {"cuStreamGetDevice", "cudaStreamGetDevice"},
      {"cuStreamQuery", "cudaStreamQuery"},
      {"cuStreamSynchronize", "cudaStreamSynchronize"},
      {"cuStreamWaitEvent", "cudaStreamWaitEvent"},
      {"cuEventCreate", "cudaEventCreateWithFlags"},
      {"cuEventDestroy", "cudaEventDestroy"},
      {"cuEventRecord", "cudaEventRecord"},
      {"cuEventRecordWithFlags", "cudaEventRecordWithFlags"},
      {"cuEventQuery", "cudaEventQuery"},
      {"cuEventSynchronize", "cudaEventSynchronize"},
      {"cuEventElapsedTime", "cudaEventElapsedTime"},
      {"cuStreamBeginCapture", "cudaStreamBeginCapture"},
      {"cuStreamEndCapture", "cudaStreamEndCapture"},
      {"cuStreamIsCapturing", "cudaStreamIsCapturing"},
      {"cuThreadExchangeStreamCaptureMode", "cudaThreadExchangeStreamCaptureMode"},
      {"cuGraphCreate", "cudaGraphCreate"},
      {"cuGraphDestroy", "cudaGraphDestroy"},
      {"cuGraphInstantiateWithFlags", "cudaGraphInstantiateWithFlags"},
      {"cuGraphExecDestroy", "cudaGraphExecDestroy"},
  });
  for (const auto& [name, model] : kAlike) table.add_like(name, model);
  table.add("cuStreamGetCtx", [](Runtime& runtime, cudaStream_t stream, Pointer<Address> context) {
    const int device = runtime.timeline.device_of(runtime.stream(stream).number);
    runtime.give(context, runtime.contexts.handle_on(device, runtime.thread()));
  });
  table.add("cuStreamGetId", [](Runtime& runtime, cudaStream_t stream, Pointer<uint64_t> id) {
    runtime.give(id, uint64_t(runtime.stream(stream).number) + 1);
  });
  // Work is done as it is queued, so a stream cannot wait for what the host will write later.
  table.add("cuStreamWaitValue32",
            [](Runtime&, cudaStream_t, Address, uint32_t, unsigned) { return cudaErrorNotSupported; });
}

}  // namespace

void DriverTable::add_like(const char* name, const char* model, Needs needs) {
  Calls::Call call = *calls_.find(model);
  call.serve = [needs, serve = std::move(call.serve)](Runtime& runtime, ByteReader& arguments) {
    try {
      require_ready(runtime, needs);
      return serve(runtime, arguments);
    } catch (Failure& failure) {
      failure.code = as_the_driver_has_it(failure.code);
      throw;
    }
  };
  if (needs != Needs::context) call.after_a_fault = Calls::AfterAFault::works;
  call.is_the_drivers = true;
  calls_.put(name, std::move(call));
}

void give_text(Runtime& runtime, Address to, size_t room, std::string_view text) {
  require_argument(room > 0, "cuda.size_is_zero"_id);
  const std::string ended = std::string(text.substr(0, room - 1)) + '\0';
  require_argument(runtime.memory.write(to, std::as_bytes(std::span(ended))), "cuda.bad_pointer"_id);
}

void add_driver_calls(Calls& calls) {
  DriverTable table(calls);
  for (const auto add_family : {add_context_calls, add_driver_memory_calls, add_driver_copy_calls, add_queue_calls,
                                add_module_calls, add_function_calls, add_hook_calls})
    add_family(table);
}

}  // namespace warploom::runtime
