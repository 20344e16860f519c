// Why a branch leaves lanes idle, and whether other work for them could be found.
#include <algorithm>

#include "sim/analysis/advice/adviser.h"
#include "sim/analysis/divergence.h"
#include "sim/device/occupancy.h"

namespace warploom::analysis {
namespace {

constexpr MessageId kShareTheWork = "branches.few_lanes"_id;

// Of an `if` with no `else`: how often its body ran, and with how many lanes.
std::optional<Totals> only_side_of(const Adviser& adviser, int branch) {
  const ptx::Flow& flow = adviser.kernel.flow;
  std::vector<Totals> sides;
  for (const int next : flow.successors[flow.segment_of[branch]]) {
    const ptx::Segment& segment = flow.segments[next];
    const Totals& side = adviser.trace.totals[segment.first];
    const bool only_leaves = ptx::control_of(adviser.kernel.instruction(segment.first)) == ptx::Control::leave;
    if (side.lanes < adviser.trace.totals[branch].lanes && !only_leaves) sides.push_back(side);
  }
  return sides.size() == 1 ? std::optional(sides.front()) : std::nullopt;
}

// Empty where the lanes that have work are already together, as at the end of an array or of a reduction.
Message cure_for_branch(Adviser& adviser, int branch, double lost) {
  constexpr double kInstructionsWorthSharing = 64;
  const ptx::Flow& flow = adviser.kernel.flow;
  const int segment = flow.segment_of[branch];
  const int loop = flow.nest.loop_of[segment];
  const Origin origin = adviser.origin_of(branch);
  const uint64_t splits = adviser.trace.totals[branch].splits;
  const auto leaves = [&](int next) { return !flow.nest.contains(loop, next); };
  if (loop != LoopNest::kNone && std::ranges::any_of(flow.successors[segment], leaves)) {
    const bool is_last_round = !origin.is_lanes_data && !origin.is_tangled && splits <= adviser.warps();
    return flow.loop_polls[loop] || is_last_round ? Message() : "branches.unequal_loops"_id;
  }
  if (origin.is_lanes_data) return "branches.by_data"_id;
  const std::optional<Totals> body = only_side_of(adviser, branch);
  const bool has_one_lane = body && body->lanes == body->executions;
  if (!body || (origin.is_tangled && !has_one_lane)) return "advice.divergence"_id;
  const bool is_ragged_end = origin.block.any() && !has_one_lane;
  if (is_ragged_end || lost < kInstructionsWorthSharing * double(splits)) return {};
  return kShareTheWork;
}

}  // namespace

void advise_on_branches(Adviser& adviser) {
  constexpr double kShareWorthACure = 0.15;
  const double all = adviser.warp_instructions();
  std::map<ptx::SourceLine, std::map<int, double>> lines;
  for (const auto& [branch, lost] : divergence_costs(adviser.kernel, adviser.trace)) {
    // Where lanes are only masked off, or leave, nothing takes turns. A long job for a few is worth sharing even so.
    const bool counts = !adviser.kernel.lowering[branch].predicated ||
                        (lost >= kShareWorthACure * all && cure_for_branch(adviser, branch, lost) == kShareTheWork);
    if (counts) lines[adviser.kernel.instruction(branch).source][branch] = lost;
  }
  for (const auto& [line, branches] : lines) {
    double lost = 0;
    for (const auto& branch : branches) lost += branch.second;
    if (lost < kShareWorthACure * all) continue;
    const auto [worst, worst_lost] = *std::ranges::max_element(branches, {}, [](const auto& it) { return it.second; });
    const Message message = cure_for_branch(adviser, worst, worst_lost);
    if (!message.empty())
      adviser.warn(FindingKind::divergence, lost / kSchedulers, message.with({"percent", 100 * lost / all}), worst);
  }
}

}  // namespace warploom::analysis
