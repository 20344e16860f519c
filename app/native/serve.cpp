#include "app/native/serve.h"

#include "app/cuda/calls/calls.h"
#include "app/cuda/mistakes.h"
#include "app/native/child.h"

namespace warploom::runtime {
namespace {

using Clock = std::chrono::steady_clock;

// Two calls are the client's own. The first answers whether its output should go unbuffered.
Calls calls_for(Child& child, const Invocation& invocation) {
  Calls calls;
  calls.add("start", [&](Runtime&, Address heap_table) {
    child.heap_table = heap_table;
    return cudaError_t(invocation.streams != os::Streams::shared);
  });
  calls.add("fault", explain_host_fault, Calls::AfterAFault::works);
  return calls;
}

void answer_all(Child& child, Runtime& runtime, const Invocation& invocation) {
  const Calls calls = calls_for(child, invocation);
  for (Clock::time_point left = Clock::now(); const Request* request = child.next_request(); left = Clock::now()) {
    const double own = std::chrono::duration<double, std::micro>(Clock::now() - left).count();
    if (invocation.counts_host_time && !runtime.record.events.empty()) runtime.timeline.spend(own);
    if (!invocation.counts_host_time) runtime.uncounted_microseconds += own;
    if (calls.find(request->name.data()) == nullptr) refuse("native.overwritten"_id);
    const cudaError_t result =
        calls.answer(runtime, {request->name.data(), request->thread}, as_text(request->arguments));
    if (Progress* progress = runtime.options.simulation.progress) progress->begin({});
    child.tell({Order::Kind::done, result});
  }
}

}  // namespace

Record serve(const Built& built, const Invocation& invocation, const Options& options, const Profile& gpu,
             const gpu::Compiler& compiler) {
  const os::ScratchFolder scratch;
  const os::Path executable = scratch.path() / built.name;
  os::write_file(executable, built.executable);
  permissions(executable, std::filesystem::perms::owner_all);
  if (Progress* progress = options.simulation.progress) progress->begin({});

  Child child(built, executable,
              {invocation.arguments, invocation.folder, invocation.streams, kChannel, kSharedFile, kSharedBytes,
               options.simulation.progress});
  Runtime runtime(child, options, gpu, compiler);
  Record& record = runtime.record;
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
  record.output = std::move(ending.output);
  record.errors = std::move(ending.errors);
  return runtime.finish();
}

}  // namespace warploom::runtime
