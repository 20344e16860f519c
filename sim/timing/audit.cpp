#include "sim/timing/audit.h"

#include <algorithm>

#include "sim/ptx/roles.h"
#include "sim/sass/kinds.h"

namespace warploom::timing {

Audit::Audit(const Kernel& kernel, const Roads& roads) : kernel_(kernel), graph_(roads.graph) {
  std::map<int, std::vector<Copy>> accesses;
  Account barriers;  // ptxas may make one of two, so they are counted together
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& it = kernel.code.instructions[i];
    const int origin = kernel.lowering.origin[i];
    const Copy copy{roads.graph.stretch_of[i], it.is_guarded()};
    if (origin < 0 || roads.graph.stretches[copy.stretch].routine == sass::Stretch::kNone) continue;
    if (kind_of(it) == sass::Kind::barrier) barriers.copies.push_back(copy);
    if (touches_memory(kind_of(it)) && kind_of(it) != sass::Kind::shuffle && kind_of(it) != sass::Kind::texture &&
        kernel.lowering[origin].access_bytes > 0)
      accesses[origin].push_back(copy);
  }
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    if ((it.is(ptx::Opcode::bar) || it.is(ptx::Opcode::barrier)) && !it.has("warp") && !it.has("cluster"))
      barriers.instructions.push_back(i);
  });
  if (!barriers.copies.empty() && !barriers.instructions.empty()) accounts_.push_back(std::move(barriers));
  // An access that was split, or merged with those of other turns, has no count to be held to.
  for (auto& [origin, copies] : accesses) {
    if (int(copies.size()) == roads.landmarks[kernel.flow.segment_of[origin]].total())
      accounts_.push_back({{origin}, std::move(copies)});
  }
}

std::optional<int> Audit::misfit(std::span<const uint32_t> visits, std::span<const int32_t> way) const {
  std::vector<uint32_t> passes(graph_.stretches.size());
  for (const int stretch : way) ++passes[stretch];
  const std::optional<int> instruction = miscounted(visits, passes);
  return instruction ? instruction : cut_short(visits, passes);
}

// ptxas merges and hoists instructions, but seldom seven of every eight.
std::optional<int> Audit::cut_short(std::span<const uint32_t> visits, std::span<const uint32_t> passes) const {
  constexpr uint64_t kMostShrinkage = 8;
  constexpr uint64_t kAllowance = 100;
  uint64_t replayed = kAllowance;
  for (size_t i = 0; i < passes.size(); ++i) replayed += uint64_t{passes[i]} * graph_.stretches[i].length();
  for (size_t i = 0; i < visits.size(); ++i) {
    const ptx::Segment& segment = kernel_.flow.segments[i];
    if (visits[i] > 1 && uint64_t{visits[i]} * (segment.end - segment.first) > kMostShrinkage * replayed)
      return segment.first;
  }
  return std::nullopt;
}

std::optional<int> Audit::miscounted(std::span<const uint32_t> visits, std::span<const uint32_t> passes) const {
  for (const Account& account : accounts_) {
    uint64_t surely_executed = 0;
    uint64_t perhaps_executed = 0;
    for (const int i : account.instructions)
      (kernel_.instruction(i).guard ? perhaps_executed : surely_executed) += visits[kernel_.flow.segment_of[i]];
    uint64_t surely_replayed = 0;
    uint64_t perhaps_replayed = 0;
    for (const Copy& copy : account.copies)
      (copy.is_guarded ? perhaps_replayed : surely_replayed) += passes[copy.stretch];
    if (surely_replayed + perhaps_replayed < surely_executed || surely_replayed > surely_executed + perhaps_executed)
      return account.instructions.front();
  }
  return std::nullopt;
}

}  // namespace warploom::timing
