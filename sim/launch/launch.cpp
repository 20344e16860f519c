#include "sim/launch/launch.h"

#include "sim/core/error.h"
#include "sim/device/fit.h"
#include "sim/launch/attempt.h"
#include "sim/launch/clocks.h"
#include "sim/launch/spread_sample.h"

namespace warploom::launch {
namespace {

constexpr uint64_t kGridWorkspaceBytes = 64;
constexpr uint64_t kMostVariableBytesToCopy = 64 << 20;

// Memory that the driver sets up for one launch.
class Scratch {
 public:
  Scratch(Device& device, Region region, std::string_view contents) : device_(device) {
    const Allocation& allocation = device.allocate(std::move(region));
    std::ranges::copy(contents, allocation.memory.as<char>());
    address_ = allocation.address;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { device_.withdraw(address_); }

  uint64_t address() const { return address_; }

 private:
  Device& device_;
  uint64_t address_;
};

bool can_restore_inputs(const Kernel& kernel, const Options& options) {
  uint64_t bytes = 0;
  for (const int variable : kernel.flow.variables) bytes += kernel.module->variables[variable].bytes;
  return options.journal != nullptr || (options.restore_inputs && bytes <= kMostVariableBytesToCopy);
}

// The module's own variables are not the caller's to restore.
std::function<void()> restorer_of_inputs(const Kernel& kernel, Device& device, const Options& options) {
  if (options.journal != nullptr) return [&] { options.journal->undo(); };
  std::vector<std::pair<std::byte*, std::vector<std::byte>>> saved;
  for (const int variable : kernel.flow.variables) {
    if (kernel.module->variables[variable].space != ptx::Space::global) continue;
    const std::span<std::byte> bytes = device.near(device.load(*kernel.module)[variable])->bytes();
    saved.emplace_back(bytes.data(), std::vector(bytes.begin(), bytes.end()));
  }
  return [&options, saved = std::move(saved)] {
    for (const auto& [to, bytes] : saved) std::ranges::copy(bytes, to);
    options.restore_inputs();
  };
}

}  // namespace

Trace simulate(const PreparedKernel& kernel, const Launch& as_given, Device& device, const Profile& gpu,
               const Options& options) {
  Launch launch = as_given;
  launch.shape = kernel.with_own_cluster(launch.shape);
  if (launch.parameters.size() != kernel.parameter_offsets().back()) {
    refuse("launch.parameter_bytes"_id,
           {{"wanted", kernel.parameter_offsets().back()}, {"given", launch.parameters.size()}});
  }
  const Preparation& preparation = kernel.preparation();
  const exec::Program& program = preparation.program;
  const std::vector<uint64_t>& variables = device.load(*kernel.module);
  const Occupancy occupancy =
      checked_occupancy(kernel, launch.shape, gpu, program.shared.back().offset, launch.carveout);
  const std::optional<uint64_t> uploaded_bytes =
      options.cold_caches ? std::optional<uint64_t>() : device.bytes_in_use();
  const Scratch parameters(device, {kParametersName, ptx::Space::param, launch.parameters.size(), 4},
                           launch.parameters);
  std::optional<Scratch> workspace;
  if (kernel.is_cooperative)
    workspace.emplace(device, Region{kGridBarrierName, ptx::Space::global, kGridWorkspaceBytes, 4}, "");
  Orders orders{{kernel, program, launch, device, gpu, variables, options.instruction_budget, options.progress,
                 parameters.address(), workspace ? workspace->address() : 0, options.runs_before_compiling},
                preparation,
                options,
                occupancy,
                uploaded_bytes,
                options.event_rooms()};
  if (program.shared.front().is_drivers) orders.scope.drivers_region = 1;

  // If the launch can start again, it is worth trying the fast way first.
  orders.races.can_run_again = can_restore_inputs(kernel, options) && !program.allocates;
  const std::function<void()> restore =
      orders.races.can_run_again ? restorer_of_inputs(kernel, device, options) : nullptr;
  const bool is_fast = restore && !workspace;
  if (is_fast) orders.scope.may_be_written = preparation.writes.of(launch, device);
  if (is_fast && checks::Screen::suits(preparation.survey, launch.shape)) {
    orders.scope.screens_shared = !preparation.needs_shared_checked;
    orders.scope.screens_global = !preparation.needs_global_checked;
  }
  int host_threads = is_fast ? options.host_threads : 1;
  ClockSetter clocks(orders);
  orders.expects_like_blocks = is_fast && !orders.follows_clocks;
  orders.may_spread_the_sample = orders.expects_like_blocks && preparation.polls.empty();

  std::optional<SpreadSample> spread;
  std::optional<Attempt> attempt;
  const auto spread_the_sample = [&] {
    const uint64_t instructions = attempt->work().instructions;
    restore();
    orders.spread_sample = spread.emplace(orders).run(instructions);
    orders.may_spread_the_sample = false;
  };
  const auto learn_from = [&](Setback setback) {
    if (setback == Setback::shared_needs_checking)
      orders.scope.screens_shared = false, preparation.needs_shared_checked = true;
    if (setback == Setback::global_needs_checking)
      orders.scope.screens_global = false, preparation.needs_global_checked = true;
    if (setback == Setback::out_of_order) orders.scope.may_be_written.clear(), host_threads = 1;
    if (setback == Setback::unlike_blocks) orders.expects_like_blocks = false;
    if (setback == Setback::lopsided_sample) spread_the_sample();
    return setback != Setback::none;
  };
  const auto start_afresh = [&]() -> Attempt& {
    if (attempt) {
      attempt.reset();
      restore();
      if (workspace) std::ranges::fill(device.near(workspace->address())->bytes(), std::byte{0});
    }
    return attempt.emplace(orders);
  };
  const auto run = [&] {
    for (bool is_done = false; !is_done;) is_done = !learn_from(start_afresh().run(host_threads));
  };
  run();
  clocks.settle(attempt, run);
  const checks::Foresight open_races = attempt->open_races();
  if (!open_races.empty()) {
    orders.races.foreseen = &open_races;
    run();
  }

  Trace trace{.device = gpu.name, .shape = launch.shape};
  if (!kernel.code.instructions.empty()) {
    trace.registers_per_thread = kernel.code.registers;
    trace.occupancy = occupancy;
  }
  attempt->fill(trace);
  clocks.add_note(*attempt, trace);
  return trace;
}

}  // namespace warploom::launch
