#include "sim/kernel/unrolled_loops.h"

#include <algorithm>

#include "sim/kernel/derivation.h"
#include "sim/kernel/landmarks.h"
#include "sim/ptx/roles.h"

namespace warploom {
namespace {

bool tells_lanes_apart(const ptx::Instruction& it) {
  const bool reads_own_value =
      it.is(ptx::Opcode::ld) && (it.space() == ptx::Space::local || it.space() == ptx::Space::generic);
  return reads_own_value || it.is(ptx::Opcode::atom) ||
         std::ranges::any_of(it.operands, [](const ptx::Operand& operand) {
           return operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
         });
}

// It is an innermost loop with plain accesses and one way out, which not all lanes need take together.
bool may_part_lanes(const Kernel& kernel, int loop, const std::vector<bool>& differs_by_lane) {
  const ptx::Flow& flow = kernel.flow;
  int ways_out = 0;
  bool parts = false;
  bool accesses = false;
  for (int segment = 0; segment < int(flow.segments.size()); ++segment) {
    if (!flow.nest.contains(loop, segment)) continue;
    if (flow.nest.loop_of[segment] != loop) return false;
    for (int i = flow.segments[segment].first; i < flow.segments[segment].end; ++i) {
      const ptx::Instruction& it = kernel.instruction(i);
      const auto use = ptx::memory_use_of(it);
      if (it.is(ptx::Opcode::cp) || it.is(ptx::Opcode::call) || it.is(ptx::Opcode::nanosleep) ||
          (use && use->bytes == 0))
        return false;
      accesses |= use.has_value();
    }
    if (std::ranges::all_of(flow.successors[segment], [&](int next) { return flow.nest.contains(loop, next); }))
      continue;
    ++ways_out;
    const std::optional<ptx::Operand>& guard = kernel.instruction(flow.segments[segment].last()).guard;
    parts |= guard && differs_by_lane[guard->index];
  }
  return ways_out == 1 && parts && accesses && !flow.loop_polls[loop];
}

std::vector<UnrolledLoop::Version> versions_of(const Landmark& landmark, const LoopNest& nest, int depth) {
  std::vector<UnrolledLoop::Version> versions;
  int last_loop = LoopNest::kNone;
  for (const Landmark::Copies& it : landmark.copies) {
    const int loop = nest.depth_of(it.stretch) >= depth ? nest.loop_of[it.stretch] : LoopNest::kNone;
    if (std::exchange(last_loop, loop) != loop || loop == LoopNest::kNone)
      versions.push_back({0, loop != LoopNest::kNone});
    versions.back().turns += it.count;
  }
  return versions;
}

}  // namespace

UnrolledLoops::UnrolledLoops(const Kernel& kernel) : of_segment(kernel.flow.segments.size(), kNone) {
  const LoopNest& nest = kernel.flow.nest;
  if (nest.loops.empty()) return;
  const sass::Graph graph(kernel.code);
  const std::vector<Landmark> landmarks =
      find_landmarks(*kernel.module, kernel.flow, kernel.code, graph, kernel.lowering.origin);
  const std::vector<bool> differs_by_lane = derived_registers(kernel, tells_lanes_apart);
  for (int loop = 0; loop < int(nest.loops.size()); ++loop) {
    const LoopNest::Loop& it = nest.loops[loop];
    std::vector<UnrolledLoop::Version> versions = versions_of(landmarks[it.header], graph.nest, it.depth);
    if (versions.size() < 2 || !versions.front().repeats || versions.front().turns < 2 || versions.back().turns != 1 ||
        !may_part_lanes(kernel, loop, differs_by_lane))
      continue;
    for (size_t segment = 0; segment < of_segment.size(); ++segment) {
      if (nest.loop_of[segment] == loop) of_segment[segment] = int(all.size());
    }
    all.push_back({it.header, std::move(versions)});
  }
}

}  // namespace warploom
