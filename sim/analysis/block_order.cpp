#include "sim/analysis/block_order.h"

#include <algorithm>
#include <tuple>

#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

bool was_timed(const BlockDetail& block) { return !block.warps.empty() && !block.warps.front().spans.empty(); }

}  // namespace

bool holds_whole_block(const ptx::Instruction& it) {
  if (!(it.is(ptx::Opcode::bar) || it.is(ptx::Opcode::barrier)) || it.has("warp") || it.has("arrive")) return false;
  const size_t without_a_count = it.has("red") ? 3 : 1;
  return it.operands.size() <= without_a_count;
}

std::vector<Dated> in_order(const Kernel& kernel, const BlockDetail& block) {
  std::vector<Dated> order;
  for (int warp = 0; warp < std::ssize(block.warps); ++warp) {
    const std::vector<Event>& events = block.warps[warp].events;
    Lanes<int32_t> phases{};  // since lanes may come to a barrier apart
    for (int i = 0; i < std::ssize(events); ++i) {
      const Event& event = events[i];
      order.push_back({was_timed(block) ? event.cycle : i, i, warp, phases[first_lane(event.active) % kWarpSize]});
      if (!holds_whole_block(kernel.instruction(event.instruction))) continue;
      for (const int lane : LanesOf(event.executed)) ++phases[lane];
    }
  }
  std::ranges::stable_sort(order, {}, [](const Dated& it) { return std::tuple(it.phase, it.cycle); });
  return order;
}

Moment on_clock_of(const BlockDetail& block, Moment moment) {
  if (!was_timed(block)) moment.cycle = moment.event;
  return moment;
}

}  // namespace warploom::analysis
