#include "app/cuda/serve.h"

#include "app/cuda/calls/calls.h"
#include "app/cuda/mistakes.h"

namespace warploom::runtime {
namespace {

using Clock = std::chrono::steady_clock;

cudaError_t answer(Runtime& runtime, const Calls& calls, const Request& request) {
  runtime.begin(request);
  const Calls::Call* call = calls.find(runtime.call());
  if (call == nullptr) refuse("the program has overwritten its own CUDA runtime");
  try {
    if (runtime.fault && runtime.fault->is_seen && call->after_a_fault == Calls::AfterAFault::fails)
      throw Failure(runtime.fault->code, std::nullopt, "");
    ByteReader arguments(as_text(request.arguments), "format.call"_id);
    return call->serve(runtime, arguments);
  } catch (const Failure& failure) {
    report_failure(runtime, failure);
    return runtime.last_errors[request.thread] = failure.code;
  }
}

void answer_all(Runtime& runtime) {
  const Calls calls;
  for (Clock::time_point left = Clock::now(); const std::optional<Request> request = runtime.child.next_request();
       left = Clock::now()) {
    const double own = std::chrono::duration<double, std::micro>(Clock::now() - left).count();
    if (runtime.options.counts_host_time && !runtime.record.events.empty()) runtime.timeline.spend(own);
    if (!runtime.options.counts_host_time) runtime.uncounted_microseconds += own;
    const cudaError_t result = answer(runtime, calls, *request);
    if (Progress* progress = runtime.options.simulation.progress) progress->begin({});
    runtime.child.tell({Order::Kind::done, result});
  }
}

}  // namespace

Calls::Calls() {
  for (const auto add_family :
       {add_device_calls, add_memory_calls, add_copy_calls, add_texture_calls, add_stream_calls, add_kernel_calls})
    add_family(*this);
  // These two are the client's own. The first answers whether its output should go unbuffered.
  add("start", [](Runtime& runtime, Address heap_table) {
    runtime.memory.heap_table = heap_table;
    return cudaError_t(runtime.options.streams != Streams::shared);
  });
  add("fault", explain_host_fault, AfterAFault::works);
}

Record serve(const Built& built, const Options& options, const Profile& gpu, const gpu::Compiler& compiler) {
  const os::ScratchFolder scratch;
  const os::Path executable = scratch.path() / built.name;
  os::write_file(executable, built.executable);
  permissions(executable, std::filesystem::perms::owner_all);
  if (Progress* progress = options.simulation.progress) progress->begin({});

  Runtime runtime(built, executable, options, gpu, compiler);
  Record& record = runtime.record;
  try {
    answer_all(runtime);
  } catch (const Cancelled&) {
    record.stopped = Message::as_is("it was interrupted");
  } catch (const InputError& error) {
    record.stopped = Message::as_is(
        runtime.site().file.empty() ? error.what() : fmt::format("{}: {}", runtime.site().name(), error.what()));
  }
  record.exit_status = runtime.child.finish();
  record.output = std::move(runtime.child.output);
  record.errors = std::move(runtime.child.errors);
  record.streams = runtime.timeline.streams();
  record.totals.microseconds = std::max(runtime.timeline.now(), runtime.timeline.end_of_all().time);
  report_what_was_left(runtime);
  record.findings = runtime.findings.list();
  rank(record.findings);
  for (KernelRecord& kernel : record.kernels) rank(kernel.findings);
  return std::move(record);
}

}  // namespace warploom::runtime
