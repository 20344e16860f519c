#include "sim/exec/context.h"

#include <algorithm>

namespace warploom::exec {

Context::Context(const LaunchState& launch_state)
    : state(launch_state),
      common(state.program.common.size()),
      patterns(state.program.sites.size()),
      totals(state.kernel.module->instructions.size()),
      reporter(state.kernel, state.launch.shape) {
  std::ranges::copy(state.program.common, common.data());
  regions.push_back({kLocalName, ptx::Space::local, state.program.local_bytes, 4});
  for (const SharedVariable& variable : state.program.shared) regions.push_back(variable.region);
  regions.back().bytes = state.launch.shape.dynamic_shared_bytes;
  add_new_allocations();
  if (state.options.checks) races.emplace(reporter, regions, state.launch.shape.warps_per_block());
}

void Context::add_new_allocations() {
  const auto& allocations = state.device.allocations();
  for (size_t i = regions.size() - 1 - state.program.shared.size(); i < allocations.size(); ++i) {
    regions.push_back(allocations[i].region);
  }
  if (state.options.journal != nullptr) uses.resize(allocations.size());
}

void Context::note(size_t allocation, const Use& use) {
  if (state.options.journal == nullptr) return;
  uses[allocation].add(use);
  if (!use.written.empty()) state.options.journal->save(allocation, use.written);
}

void Context::stop(FindingKind kind, const Culprit& culprit, const Message& message) {
  reporter.report(kind, Severity::error, culprit,
                  [&](Finding& finding) { finding.message = message.with({"thread", reporter.thread_name(culprit)}); });
  throw LaunchStopped{};
}

}  // namespace warploom::exec
