// Runs a path's lanes through one segment, and keeps the counts and events that the launch asked for.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

inline void run_ops(Warp& warp, std::span<const Op> ops, LaneMask lanes) {
  for (const Op& op : ops) {
    warp.active = lanes & warp.passing(op.guard);
    if (warp.active != 0) op.run(warp, op.closure);
  }
}

void run_with_events(Warp& warp, const SegmentCode& code, LaneMask lanes);

inline void run_segment(Warp& warp, const Path& path, const SegmentCode& code) {
  Totals& totals = warp.context->totals[code.first];
  ++totals.executions;
  totals.lanes += path.lanes == kAllLanes ? kWarpSize : lane_count(path.lanes);
  warp.instructions += code.last + 1 - code.first;
  warp.frame = path.frame;
  if (warp.activity != nullptr) warp.activity->visits.push_back(path.at.segment);
  if (warp.detail != nullptr) return run_with_events(warp, code, path.lanes);
  run_ops(warp, code.body, path.lanes);
}

// Completes the barrier or shuffle at which the path has waited, and moves it on.
void finish_wait(Warp& warp, Path& path);

}  // namespace warploom::exec
