#include "app/cuda/launcher.h"

#include "app/cuda/checks/launch_checks.h"
#include "app/cuda/checks/pointer_checks.h"
#include "app/cuda/costs.h"
#include "sim/launch/preparation.h"

namespace warploom::runtime {
namespace {

int add_kernel(Record& record, const Function& function) {
  const std::string& ptx = function.kernel->module->text;
  const int module = int(std::ranges::find(record.modules, ptx) - record.modules.begin());
  if (module == int(record.modules.size())) record.modules.push_back(ptx);
  record.kernels.push_back({ptx::readable_name(function.symbol), function.symbol, module, function.kernel->code});
  return int(record.kernels.size()) - 1;
}

// Findings then count in the elements that the kernel's author has in mind.
void learn_elements(Runtime& runtime, const std::vector<Word>& words) {
  for (const Word& word : words) {
    Buffer* buffer = word.type.ends_with('*') ? runtime.memory.find(word.value) : nullptr;
    if (buffer == nullptr || buffer->region == nullptr) continue;
    const std::optional<Numbers> numbers = numbers_in(word.type);
    buffer->element = numbers ? std::optional(numbers->element) : std::nullopt;
    buffer->element_bytes = numbers ? numbers->count * bytes_of(numbers->element) : 0;
    buffer->region->element_bytes = std::max(buffer->element_bytes, 1);
    buffer->region->name = numbers ? buffer->name : fmt::format("((char*){})", buffer->name);
  }
}

// Kernels work on our copy of registered memory.
template <typename Visit>
void for_registered(Runtime& runtime, Visit visit) {
  std::map<Address, Buffer>& buffers = runtime.memory.buffers();
  for (auto& [address, buffer] : buffers) {
    if (buffer.kind == Buffer::Kind::registered) visit(*runtime.device.near(address));
  }
}

}  // namespace

Trace Launcher::simulate(Runtime& runtime, const PreparedKernel& kernel, const Launch& launch, launch::Options options,
                         HostEvent& event) {
  const auto run = [&] { return launch::simulate(kernel, launch, runtime.device, runtime.gpu, options); };
  const launch::Timing wanted = options.timing;
  if (wanted == launch::Timing::off) return run();

  // A kernel that allocates cannot be run twice, and one that reads a clock needs its own timeline.
  Stopwatch& stopwatch = histories_[event.kernel].stopwatch;
  const launch::Preparation& preparation = kernel.preparation();
  const bool tries_untimed =
      !preparation.program.allocates && !preparation.clock_use.matters && stopwatch.expects_a_repeat(launch);
  timing::Demand demand;
  options.demand = &demand;
  if (tries_untimed) options.timing = launch::Timing::off;
  Trace trace = run();
  if (!trace.ran_to_end) return trace;
  if (const std::optional<Stopwatch::Time> time = stopwatch.recall(launch, demand); time && tries_untimed) {
    event.cycles = time->cycles;
    event.is_estimated = time->is_estimated;
    return trace;
  }

  std::optional<Trace> again;
  if (tries_untimed) {
    options.journal->undo();
    options.timing = wanted;
    options.checks = false;
    options.demand = nullptr;
    again = run();
  }
  const Trace& timed = again ? *again : trace;
  stopwatch.add(launch, std::move(demand), timed);
  event.cycles = timed.cycles;
  runtime.record.kernels[event.kernel].timed_launches += int(timed.cycles.has_value());
  return trace;
}

bool Launcher::account(Runtime& runtime, const Trace& trace, HostEvent& event) {
  KernelRecord& kernel = runtime.record.kernels[event.kernel];
  History& history = histories_[event.kernel];
  uint64_t instructions = 0;
  for (const Totals& totals : trace.totals) instructions += totals.executions;
  ++kernel.launches;
  kernel.estimated_launches += int(event.is_estimated);
  kernel.cycles += event.cycles.value_or(0);
  kernel.warp_instructions += instructions;

  bool shows_a_new_error = false;
  for (const Finding& finding : trace.findings) {
    // Later launches may write the rest of an output. A copy of what none wrote is reported instead.
    if (finding.kind == FindingKind::unwritten_output) continue;
    history.findings.add(finding.kind, finding.severity, finding.file, finding.line, [&](Finding& first) {
      first = finding;
      first.count = 1;
      shows_a_new_error |= finding.severity == Severity::error;
      if (kernel.launches > 1)
        first.message = sentences({first.message, {"slip.in_launch"_id, {{"number", event.launch}}}});
    });
  }
  if (!trace.findings.empty()) kernel.findings = history.findings.list();
  return shows_a_new_error;
}

void Launcher::launch(Runtime& runtime, Function& function, const Launch& launch, int stream) {
  runtime.timeline.spend(costs::kLaunch);
  if (runtime.fault) return;  // the GPU has stopped, though the host does not know it yet
  Record& record = runtime.record;
  if (!function.number) function.number = add_kernel(record, function);
  histories_.resize(record.kernels.size());
  HostEvent event{.kind = HostEvent::Kind::launch,
                  .label = Message::as_is(function.name()),
                  .launch = ++record.totals.launches,
                  .kernel = *function.number,
                  .shape = launch.shape};
  if (runtime.options.on_launch) runtime.options.on_launch(event.launch, function.name());

  const std::vector<Word> words = words_of(*function.kernel, launch);
  learn_elements(runtime, words);
  for_registered(runtime, [&](const Allocation& it) { runtime.host.read(it.address, it.bytes()); });
  Journal journal(runtime.device);
  const Ran ran{event.launch, function, launch, words, journal, runtime.device.allocations().size()};
  launch::Options options = runtime.options.simulation;
  options.journal = &journal;
  journal.wants_every_byte = runtime.timeline.may_overlap();
  if (options.checks) runtime.pitches.watch(runtime.device, journal);
  runtime.settings.has_used_the_heap |= function.kernel->preparation().program.allocates;
  options.start_microseconds =
      std::max(runtime.timeline.end_of(stream).time, runtime.timeline.now() + costs::kToReachTheDevice) +
      costs::kToStart;
  Trace trace = simulate(runtime, *function.kernel, launch, options, event);
  runtime.pitches.follow_launch(runtime, *function.kernel, journal, trace);
  name_the_calling_line(runtime, ran, trace);
  for_registered(runtime, [&](const Allocation& it) {
    const Extent& written = journal.uses[it.index].written;
    if (!written.empty())
      runtime.host.write(it.address + written.first, it.bytes().subspan(written.first, written.end - written.first));
  });
  keeper_.offer(runtime, ran, account(runtime, trace, event));

  const double microseconds = costs::kToStart + double(event.cycles.value_or(0)) / runtime.gpu.clock_mhz;
  const double share = std::min(double(launch.shape.grid.volume()) / runtime.gpu.sms, 1.0);
  const Ticket ticket = runtime.timeline.enqueue(stream, {Timeline::Engine::kernels, microseconds, share});
  record.kernels[event.kernel].microseconds += microseconds;
  record.totals.kernel_microseconds += microseconds;
  runtime.log(std::move(event), ticket);
  if (!trace.printed.empty()) runtime.printed.push_back({ticket, trace.printed, runtime.site()});
  check_pointers(runtime, ran, trace);
  follow_uses(runtime, ran, trace, ticket);
  runtime.stream_order.add_launch(runtime, {ticket, function.name(), runtime.site(), &*function.kernel}, journal);
  if (const cudaError_t fault = fault_of(trace); fault != cudaSuccess) runtime.fault = {fault, ticket};
  if (!trace.ran_to_end && !runtime.fault) refuse("cuda.unfinished"_id, {{"kernel", function.name()}});
}

}  // namespace warploom::runtime
