#include "app/native/serve.h"

#include <cmath>

#include "app/cuda/calls/calls.h"
#include "app/cuda/checks/mistakes.h"
#include "app/native/build_log.h"
#include "app/native/child.h"
#include "app/native/lacking.h"

namespace warploom::runtime {
namespace {

// Three calls are the client's own. The first answers whether its output should go unbuffered.
Calls calls_for(Child& child, const Invocation& invocation) {
  Calls calls;
  calls.add("start", [&](Runtime&, Address heap_table) {
    child.heap_table = heap_table;
    return cudaError_t(invocation.streams != os::Streams::shared);
  });
  calls.add("fault", explain_host_fault, Calls::AfterAFault::works);
  calls.add(
      "lacking",
      [](Runtime& runtime, Address name, size_t letters) {
        refuse(describe_lacking_call(runtime.take_bytes(name, letters)));
      },
      Calls::AfterAFault::works);
  return calls;
}

Caller caller_of(const Request& request) {
  std::string_view call = request.name.data();
  const bool has_its_own_stream = call.ends_with("_ptds") || call.ends_with("_ptsz");
  if (has_its_own_stream) call = call.substr(0, call.rfind('_'));
  return {std::string(call), request.thread, has_its_own_stream, request.is_in_a_callback};
}

// Once the program reads a clock, its own time counts, so that its clocks and its events agree.
void pass_own_time(Runtime& runtime, const Request& request, const Invocation& invocation) {
  const double microseconds = double(request.own_nanoseconds) / 1000;
  if (!invocation.counts_host_time && !request.has_read_a_clock) {
    runtime.uncounted_microseconds += microseconds;
  } else if (!runtime.record.events.empty()) {
    runtime.timeline.spend(microseconds);
    runtime.record.totals.host_microseconds += microseconds;
  }
}

void answer_all(Child& child, Runtime& runtime, const Invocation& invocation) {
  const Calls calls = calls_for(child, invocation);
  while (const Request* request = child.next_request()) {
    pass_own_time(runtime, *request, invocation);
    const double start = runtime.timeline.now();
    const Caller caller = caller_of(*request);
    if (calls.find(caller.call) == nullptr) refuse("native.overwritten"_id);
    const cudaError_t result = calls.answer(runtime, caller, as_text(request->arguments));
    if (Progress* progress = runtime.options.simulation.progress) progress->begin({});
    child.tell({Order::Kind::done, result, 0, uint64_t(std::llround(1000 * (runtime.timeline.now() - start)))});
  }
}

}  // namespace

Record serve(const Built& built, const Invocation& invocation, const Options& options, const Profile& gpu,
             const gpu::Compiler& compiler) {
  const os::ScratchFolder scratch;
  const os::Path executable = built.written_to(scratch.path());
  if (Progress* progress = options.simulation.progress) progress->begin({});

  std::vector<std::string> arguments = built.arguments;
  arguments.insert(arguments.end(), invocation.arguments.begin(), invocation.arguments.end());
  Child child(built, executable,
              {arguments, invocation.folder, invocation.streams, kChannel, kSharedFile, kSharedBytes,
               options.simulation.progress, invocation.limits});
  Runtime runtime(child, options, gpu, compiler);
  Record& record = runtime.record;
  for (const Finding& finding : findings_in_the_log(built)) runtime.report(finding);
  try {
    answer_all(child, runtime, invocation);
  } catch (const Cancelled&) {
    record.stopped = "native.interrupted"_id;
  } catch (const InputError& error) {
    const Site site = child.site();
    record.stopped =
        site.file.empty()
            ? error.message
            : Message("text.at_line"_id, {{"file", site.file}, {"line", site.line}, {"problem", error.message}});
  }
  os::Guest::Ending ending = child.finish();
  record.exit_status = ending.status;
  if (ending.ran_out_of_time && invocation.limits.cpu_seconds > 0)
    record.stopped = {"program.out_of_time"_id, {{"seconds", invocation.limits.cpu_seconds}}};
  record.output = std::move(ending.output);
  record.errors = std::move(ending.errors);
  return runtime.finish();
}

}  // namespace warploom::runtime
