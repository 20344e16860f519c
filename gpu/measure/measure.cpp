#include "gpu/measure/measure.h"

#include <algorithm>

#include "gpu/probe/full.h"
#include "gpu/probe/light.h"
#include "gpu/probe/splice.h"
#include "sim/analysis/counters.h"
#include "sim/core/printf.h"
#include "sim/device/fit.h"

namespace warploom::gpu {
namespace {

using os::Parcel;

constexpr int kTimedLaunches = 9;
constexpr int kLaunchesInAPlace = 5;
constexpr uint64_t kFullLogBytes = 64 << 20;
constexpr uint64_t kLargestLightLog = 128 << 20;
constexpr size_t kMostWarpRuns = 1 << 18;

int most_registers_for(int blocks_per_sm, BlockNeeds needs, const Profile& gpu) {
  needs.registers = kMostRegisters;
  while (needs.registers > 24 && occupancy_of(gpu, needs).blocks_per_sm < blocks_per_sm) --needs.registers;
  return needs.registers;
}

std::vector<double> sorted_microseconds(const Parcel& answer) {
  std::vector<double> times = answer.get_all<double>("microseconds");
  if (times.empty()) throw GpuError("worker.no_times"_id);
  std::ranges::sort(times);
  return times;
}

Launchable launchable(const Kernel& kernel, const std::string& cubin) {
  Launchable code{cubin, kernel.entry().name, kernel.parameter_offsets()};
  code.parameter_offsets.pop_back();
  code.grid_counts_clusters = kernel.entry().grid_counts_clusters;
  for (const int variable : kernel.flow.variables) {
    if (kernel.module->variables[variable].space == ptx::Space::global)
      code.variables.push_back(kernel.module->variables[variable].name);
  }
  return code;
}

}  // namespace

ProbedCubins add_probes(const Kernel& kernel, std::string cubin, bool as_written, const LaunchShape& shape,
                        const Profile& gpu, const Compiler& compiler, Progress* progress) {
  const BlockNeeds needs = needs_of(kernel, shape);
  const int resident = occupancy_of(gpu, needs).blocks_per_sm;
  const auto assemble = [&](const std::string& ptx, int blocks_per_sm) {
    // A limit changes the code even where it is not reached, so there is none unless it is needed.
    const int most = most_registers_for(blocks_per_sm, needs, gpu);
    const auto registers_in = [&](const std::string& it) {
      return sass::read_cubin(it)[kernel.entry().name].registers;
    };
    std::string probed = compiler.assemble(ptx, gpu.architecture, 0, as_written, progress);
    if (registers_in(probed) == needs.registers) return probed;
    // setmaxnreg shares out the registers that a block starts with, and with fewer could wait for ever.
    const std::string even = without_setmaxnreg(ptx);
    if (even != ptx) probed = compiler.assemble(even, gpu.architecture, 0, as_written, progress);
    return registers_in(probed) <= most ? probed
                                        : compiler.assemble(even, gpu.architecture, most, as_written, progress);
  };
  return {std::move(cubin), assemble(with_light_probes(kernel, shape), resident),
          assemble(with_full_probes(kernel), kernel.is_cooperative ? resident : 1)};
}

Trace measure_unprobed(Worker& worker, const Launchable& code, const Inputs& inputs, bool is_cooperative) {
  worker.send_inputs(inputs);
  const Parcel answer = worker.launch(code, inputs, {inputs.shape, kTimedLaunches, 0, is_cooperative, true});
  const auto result = answer.get<LaunchResult>("result");
  const std::vector<double> times = sorted_microseconds(answer);
  Trace trace{.origin = Trace::Origin::measured,
              .device = worker.name(),
              .shape = inputs.shape,
              .microseconds = times[times.size() / 2],
              .least_microseconds = times.front(),
              .registers_per_thread = result.registers,
              .occupancy = Occupancy{result.blocks_per_sm}};
  const std::vector<std::string_view> outputs = answer.list("output");
  if (outputs.size() != inputs.buffers.size()) throw GpuError("worker.too_few_buffers"_id);
  for (size_t i = 0; i < outputs.size(); ++i)
    trace.buffers.push_back(summary_of(inputs.buffers[i], std::as_bytes(std::span(outputs[i]))));
  append_printed(trace.printed, answer.text("printed"));
  return trace;
}

void time_warps(Worker& worker, const Kernel& kernel, const std::string& light_cubin, const Inputs& inputs,
                Trace& trace) {
  const uint64_t bytes = light_log_bytes(inputs.shape);
  if (bytes > kLargestLightLog) return;
  const Parcel answer = worker.launch(launchable(kernel, light_cubin), inputs,
                                      {inputs.shape, kPlacements * kLaunchesInAPlace, bytes, kernel.is_cooperative});
  std::vector<WarpTimes> launches;
  for (const std::string_view log : answer.list("log")) launches.push_back(read_light_log(log));
  if (launches.size() < kPlacements) throw GpuError("worker.no_log"_id);
  WarpTimes& median = launches[median_of_slower_place(launches, kPlacements)];
  const auto [fewest, most] = std::ranges::minmax_element(launches, {}, &WarpTimes::cycles);
  trace.cycles = median.cycles;
  trace.measured = {fewest->cycles, most->cycles};
  if (trace.least_microseconds)
    trace.measured->overhead = sorted_microseconds(answer).front() / *trace.least_microseconds - 1;
  trace.warp_runs = std::move(median.runs);
  const size_t warps = trace.shape.warps_per_block();
  trace.warp_runs.resize(std::min(trace.warp_runs.size(), kMostWarpRuns / warps * warps));
}

Trace measure(Worker& worker, const Kernel& kernel, const ProbedCubins& cubins, const Inputs& inputs,
              const Profile& gpu, const std::set<uint64_t>& detailed_blocks) {
  const bool is_cooperative = kernel.is_cooperative;
  Trace trace = measure_unprobed(worker, launchable(kernel, cubins.plain), inputs, is_cooperative);
  trace.occupancy->possible =
      double(trace.occupancy->blocks_per_sm * inputs.shape.warps_per_block()) / gpu.warps_per_sm;
  trace.occupancy->limiter = occupancy_of(gpu, needs_of(kernel, inputs.shape)).limiter;

  time_warps(worker, kernel, cubins.light, inputs, trace);

  const FullLog log(kernel, inputs.shape, detailed_blocks, kFullLogBytes);
  Launchable code = launchable(kernel, cubins.full);
  code.log_start = log.start();
  const Parcel answer = worker.launch(code, inputs, {inputs.shape, 0, log.bytes(), is_cooperative});
  const std::vector<uint64_t> addresses = answer.get_all<uint64_t>("addresses");
  std::vector<PlacedRegion> buffers;
  for (size_t i = 0; i < std::min(addresses.size(), inputs.buffers.size()); ++i) {
    if (inputs.buffers[i].variable.empty() && !inputs.buffers[i].texture)
      buffers.push_back({inputs.buffers[i].region(), addresses[i]});
  }
  log.read(answer.text("log.0"), buffers, trace);
  trace.totals = analysis::totals_of_events(kernel, trace);
  return trace;
}

}  // namespace warploom::gpu
