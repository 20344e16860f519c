#include "sim/analysis/divergence.h"

#include <algorithm>
#include <numeric>

namespace warploom::analysis {

// A segment's idle lanes are charged to the last branch that split before it, or to the one that
// ends its loop.
std::map<int, double> divergence_costs(const Kernel& kernel, const Trace& trace) {
  const ptx::Flow& flow = kernel.flow;
  std::vector<int> order(flow.segments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int segment) { return flow.nest.rank[segment]; });
  const auto splits = [&](int segment) { return trace.totals[flow.segments[segment].last()].splits > 0; };
  std::map<int, int> exit_of_loop;
  for (const int segment : order) {
    const int loop = flow.nest.loop_of[segment];
    const auto leaves = [&](int next) { return !flow.nest.contains(loop, next); };
    if (loop != LoopNest::kNone && splits(segment) && std::ranges::any_of(flow.successors[segment], leaves))
      exit_of_loop[loop] = segment;
  }

  const double whole_warp = double(trace.shape.block.volume()) / trace.shape.warps_per_block();
  std::map<int, double> costs;
  int blamed = -1;
  for (const int segment : order) {
    const auto [first, end] = flow.segments[segment];
    const int loop = flow.nest.loop_of[segment];
    if (exit_of_loop.contains(loop) && flow.nest.loops[loop].header == segment) blamed = exit_of_loop[loop];
    const double idle = double(trace.totals[first].executions) * whole_warp - double(trace.totals[first].lanes);
    if (blamed >= 0) costs[flow.segments[blamed].last()] += std::max(idle, 0.0) * (end - first) / kWarpSize;
    if (splits(segment)) blamed = segment;
  }
  return costs;
}

}  // namespace warploom::analysis
