#include "sim/exec/context.h"

#include <algorithm>

namespace warploom::exec {
namespace {

std::vector<Region> own_regions(const LaunchState& state) {
  std::vector<Region> regions{{kLocalName, ptx::Space::local, state.program.local_bytes, 4}};
  for (const SharedVariable& variable : state.program.shared) regions.push_back(variable.region);
  regions.back().bytes = state.launch.shape.dynamic_shared_bytes;
  return regions;
}

}  // namespace

Context::Context(const LaunchState& launch_state)
    : state(launch_state),
      common(state.program.common.size(), Pages::Use::dense),
      regions(own_regions(state), state.device),
      patterns(state.program.sites.size()),
      routes(state.program.sites.begin(), state.program.sites.end()),
      habits(state.program.sites.size()),
      hot_code(state.runs_before_compiling == UINT32_MAX ? nullptr : state.program.hot_code.get()),
      totals(state.kernel.module->instructions.size()),
      reporter(state.kernel, state.launch.shape) {
  std::ranges::copy(state.program.common, common.data());
  const auto fill = [&](Slot slot, const void* value) {
    for (int lane = 0; lane < kWarpSize; ++lane)
      std::memcpy(common.data() + slot.offset + lane * slot.lane_bytes, value, slot.lane_bytes);
  };
  for (const auto& [slot, variable, offset] : state.program.relocations) {
    const uint64_t address = state.variables[variable] + offset;
    fill(slot, &address);
  }
  for (const auto& [slot, offset] : state.program.parameters) fill(slot, &state.launch.parameters[offset]);
}

void Context::stop(FindingKind kind, const Culprit& culprit, const Message& message) {
  reporter.report(kind, Severity::error, culprit,
                  [&](Finding& finding) { finding.message = message.with({"thread", reporter.thread_name(culprit)}); });
  throw LaunchStopped{};
}

}  // namespace warploom::exec
