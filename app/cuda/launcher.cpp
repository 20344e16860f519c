#include "app/cuda/launcher.h"

#include <ranges>

#include "app/cuda/checks/launch_checks.h"
#include "app/cuda/checks/pointer_checks.h"
#include "app/cuda/costs.h"
#include "app/cuda/launchable.h"
#include "app/cuda/tile_launch.h"
#include "sim/launch/preparation.h"

namespace warploom::runtime {
namespace {

constexpr int kDeepestFamily = 1000;
constexpr uint64_t kShareOfEachKernel = 20;  // of the program's allowance of checks, however late its first launch

uint64_t left_of(uint64_t allowance, uint64_t spent) { return allowance - std::min(allowance, spent); }

// Several devices' launches of one kernel share a record.
int add_kernel(Record& record, const Function& function) {
  const std::string& code = function.kernel ? function.kernel->module->text : function.tile_code->bytecode;
  const int module = int(std::ranges::find(record.modules, code) - record.modules.begin());
  if (module == int(record.modules.size())) record.modules.push_back(code);
  const auto is_same = [&](const KernelRecord& it) { return it.module == module && it.symbol == function.symbol; };
  const int number = int(std::ranges::find_if(record.kernels, is_same) - record.kernels.begin());
  if (number < int(record.kernels.size())) return number;
  record.kernels.push_back({.name = function.full_name,
                            .symbol = function.symbol,
                            .module = module,
                            .machine = function.kernel ? function.kernel->code : sass::Code(),
                            .is_of_tiles = !function.kernel});
  return number;
}

// The list is ours, so no check is to hear of it.
std::vector<NestedLaunch> children_of(Runtime& runtime, const Function& function, Journal& journal, Trace& trace) {
  if (!function.launch_list || !journal.uses.contains(*function.launch_list)) return {};
  const Allocation& list = runtime.device.allocations()[*function.launch_list];
  std::erase_if(trace.findings, [&](const Finding& it) { return it.buffer == list.region.name; });
  return take_launches(list.bytes(), std::exchange(journal.uses[list.index], {}).written);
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
  for (const Address address : runtime.memory.registered()) visit(*runtime.device.near(address));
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
  options.advises = !tries_untimed;
  if (tries_untimed) options.timing = launch::Timing::off;
  Trace trace = run();
  if (!trace.ran_to_end) return trace;
  if (const std::optional<Stopwatch::Time> time = stopwatch.recall(launch, demand); time && tries_untimed) {
    event.cycles = time->cycles;
    event.is_estimated = time->is_estimated;
    std::ranges::copy(time->advice, std::back_inserter(trace.findings));
    return trace;
  }

  std::optional<Trace> again;
  if (tries_untimed) {
    options.journal->undo();
    options.timing = wanted;
    options.checks = false;
    options.demand = nullptr;
    options.advises = true;
    again = run();
    std::ranges::copy(advice_in(*again), std::back_inserter(trace.findings));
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
  ++kernel.launches;
  kernel.estimated_launches += int(event.is_estimated);
  kernel.cycles += event.cycles.value_or(0);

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

Trace Launcher::run_threads(Runtime& runtime, const Function& function, const Launch& launch, const Start& start,
                            Journal& journal, HostEvent& event) {
  const Timeline& timeline = runtime.timeline;
  launch::Options options = runtime.options.simulation;
  options.journal = &journal;
  if (std::optional<uint64_t>& allowance = options.checked_instructions) {
    allowance = std::max(left_of(*allowance, instructions_),
                         left_of(*allowance / kShareOfEachKernel, histories_[event.kernel].instructions));
    options.check_round = runtime.record.kernels[event.kernel].launches;
  }
  if (options.checks) runtime.pitches.watch(runtime.device, journal);
  runtime.settings.has_used_the_heap |= function.kernel->preparation().program.allocates;
  options.start_microseconds =
      start.ready_at.value_or(std::max(timeline.end_of(start.stream).time, timeline.now() + costs::kToReachTheDevice) +
                              timeline.time_to_start());
  Trace trace = simulate(runtime, *function.kernel, launch, options, event);
  runtime.pitches.follow_launch(runtime, *function.kernel, journal, trace);
  return trace;
}

Trace Launcher::run_tiles(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal,
                          HostEvent& event) {
  const bool is_timed = runtime.options.simulation.timing != launch::Timing::off;
  if (is_timed) event.cycles = histories_[event.kernel].tile_timer.cycles_of(runtime, function, launch);
  Trace trace = interpret_tiles(runtime, function, launch, journal);
  runtime.record.kernels[event.kernel].timed_launches += int(event.cycles.has_value());
  if (is_timed && !event.cycles) event.cycles = cycles_by_traffic(runtime.gpu, *trace.tile_traffic, journal);
  event.is_estimated = is_timed;
  return trace;
}

Trace Launcher::run_or_repeat(Runtime& runtime, const Function& function, const Launch& launch, const Start& start,
                              Journal& journal, HostEvent& event) {
  History& history = histories_[event.kernel];
  uint64_t& all_instructions = runtime.record.kernels[event.kernel].warp_instructions;
  journal.wants_every_byte = runtime.timeline.may_overlap();
  if (const Repeats::Outcome* same = history.repeats.replay(runtime, function, launch, journal)) {
    event.cycles = same->cycles;
    event.is_estimated = same->is_estimated;
    all_instructions += same->instructions;
    return same->trace;
  }
  Trace trace = function.kernel ? run_threads(runtime, function, launch, start, journal, event)
                                : run_tiles(runtime, function, launch, journal, event);
  const uint64_t instructions = trace.warp_instructions();
  for (uint64_t* sum : {&history.instructions, &instructions_, &all_instructions}) *sum += instructions;
  Repeats::Outcome outcome{std::move(trace), instructions, event.cycles, event.is_estimated};
  history.repeats.remember(runtime, function, launch, journal, outcome);
  return std::move(outcome.trace);
}

Launcher::Done Launcher::run(Runtime& runtime, Function& function, const Launch& launch, const Start& start) {
  if (runtime.fault) return {};  // the GPU has stopped, though the host does not know it yet
  Record& record = runtime.record;
  if (!function.number) function.number = add_kernel(record, function);
  histories_.resize(record.kernels.size());
  HostEvent event{.kind = HostEvent::Kind::launch,
                  .label = Message::as_is(function.name()),
                  .origin = start.parent != 0 ? HostEvent::Origin::kernel : HostEvent::Origin::host,
                  .launch = ++record.totals.launches,
                  .kernel = *function.number,
                  .shape = launch.shape,
                  .parent = start.parent};
  record.totals.nested_launches += int(start.parent != 0);
  if (runtime.options.on_launch) runtime.options.on_launch(event.launch, function.name());

  const std::vector<Word> words = words_of(function.parameters, launch);
  learn_elements(runtime, words);
  for_registered(runtime, [&](const Allocation& it) { runtime.host.read(it.address, it.bytes()); });
  Journal journal(runtime.device);
  const Ran ran{event.launch, function, launch, words, journal, runtime.device.allocations().size()};
  Trace trace = run_or_repeat(runtime, function, launch, start, journal, event);
  std::vector<NestedLaunch> children = children_of(runtime, function, journal, trace);
  name_the_calling_line(runtime, ran, trace);
  for_registered(runtime, [&](const Allocation& it) {
    const Extent& written = journal.uses[it.index].written;
    if (!written.empty())
      runtime.host.write(it.address + written.first, it.bytes().subspan(written.first, written.end - written.first));
  });
  keeper_.offer(runtime, ran, account(runtime, trace, event));

  const double microseconds = (start.ready_at ? 0 : runtime.timeline.time_to_start()) +
                              double(event.cycles.value_or(0)) / runtime.gpu.clock_mhz;
  const double share = std::min(double(launch.shape.grid.volume()) / runtime.gpu.sms, 1.0);
  const Ticket ticket =
      runtime.timeline.enqueue(start.stream, {Timeline::Engine::kernels, microseconds, share, start.ready_at});
  record.kernels[event.kernel].microseconds += microseconds;
  record.totals.kernel_microseconds += microseconds;
  runtime.log(std::move(event), ticket);
  if (!trace.printed.empty()) runtime.printed.push_back({ticket, trace.printed, runtime.site()});
  check_pointers(runtime, ran, trace);
  follow_uses(runtime, ran, trace, ticket);
  const Kernel* threads = function.kernel ? &*function.kernel : nullptr;
  runtime.stream_order.add_launch(runtime, {ticket, function.name(), runtime.site(), threads}, journal);
  const cudaError_t fault = check_devices(runtime, ran) ? fault_of(trace) : cudaErrorIllegalAddress;
  if (fault != cudaSuccess) runtime.fault = {fault, ticket};
  if (!trace.ran_to_end && !runtime.fault) refuse("cuda.unfinished"_id, {{"kernel", function.name()}});
  return {record.totals.launches, ticket.end, std::move(children)};
}

Launcher::Done Launcher::run_child(Runtime& runtime, const Function& parent, const NestedLaunch& child,
                                   const Start& start) try {
  Function& function = runtime.modules.child_of(parent, child.kernel);
  Launch launch = checked_launch(runtime, function, child.shape, {});
  launch.parameters = child.parameters.substr(0, end_of(function.parameters));
  return run(runtime, function, launch, start);
} catch (const Failure& failure) {
  runtime.report(FindingKind::failed_launch, Severity::warning,
                 {"slip.child_never_ran"_id, {{"why", failure.message}}});
  return {};
}

double Launcher::run_in_streams(Runtime& runtime, const Function& parent, const Done& done, int stream, int depth) {
  if (depth > kDeepestFamily) refuse("nested.too_deep"_id, {{"most", kDeepestFamily}});
  std::map<std::pair<uint64_t, uint64_t>, double> stream_ends;
  double made_at = done.end;
  double end = done.end;
  for (const NestedLaunch& child : done.children) {
    if (child.order == NestedLaunch::Order::last) continue;
    const bool waits = child.order == NestedLaunch::Order::in_stream;
    const double ready = std::max(made_at, waits ? stream_ends[child.stream] : 0) + costs::kToStartAChild;
    Done own = run_child(runtime, parent, child, {stream, done.number, ready});
    end = std::max(end, stream_ends[child.stream] = run_children(runtime, parent, std::move(own), stream, depth + 1));
    made_at += costs::kBetweenChildren;
  }
  return end;
}

// Tail launches come one by one, each after all the rest of the family. A chain of them may be a long loop.
double Launcher::run_children(Runtime& runtime, const Function& parent, Done done, int stream, int depth) {
  std::vector<Child> tails;  // the next is at the back
  for (double end = 0;; tails.pop_back()) {
    end = std::max(end, run_in_streams(runtime, parent, done, stream, depth));
    for (NestedLaunch& child : done.children | std::views::reverse) {
      if (child.order == NestedLaunch::Order::last) tails.push_back({std::move(child), done.number});
    }
    if (tails.empty()) return end;
    done = run_child(runtime, parent, tails.back().launch, {stream, tails.back().parent, end + costs::kToStartATail});
  }
}

void Launcher::launch(Runtime& runtime, Function& function, const Launch& launch, int stream) {
  runtime.timeline.spend(costs::kLaunch);
  run_children(runtime, function, run(runtime, function, launch, {stream}), stream, 0);
}

}  // namespace warploom::runtime
