// Runs a path's lanes through one segment.
#pragma once

#include "sim/exec/compiled/stretches.h"
#include "sim/exec/context.h"

namespace warploom::exec {

inline void run_op(Warp& warp, const Op& op, LaneMask lanes) {
  warp.active = lanes & warp.passing(op.guard);
  if (warp.active != 0) op.run(warp, op.closure);
}

// The rest of a segment, from its operation `next`, telling the warp's followers of each instruction.
void run_followed(Warp& warp, const SegmentCode& code, const Op* next, LaneMask lanes);

inline void run_segment(Warp& warp, const Path& path, const SegmentCode& code) {
  Totals& totals = warp.context->totals[code.first];
  ++totals.executions;
  totals.lanes += path.lanes == kAllLanes ? kWarpSize : lane_count(path.lanes);
  warp.instructions += code.last + 1 - code.first;
  warp.frame = path.frame;
  tell(warp, Topic::segments, &Observer::segment_starts, warp.number, path.at.segment, path.lanes);

  const uint32_t& followers = *warp.followers;
  const LaneMask lanes = path.lanes;
  const Op* op = code.body.data();
  const auto interpret_until = [&](const Op* end) {
    for (; op < end && followers == 0; ++op) run_op(warp, *op, lanes);
  };
  if (const Context& context = *warp.context; context.hot_code != nullptr && !code.formulas.empty()) {
    for (const Stretch& stretch :
         context.hot_code->stretches_of(context.state.program, path.at.segment, context.state.runs_before_compiling)) {
      interpret_until(stretch.first);
      if (op == stretch.first && followers == 0) op = run_stretch(warp, stretch, lanes);
    }
  }
  interpret_until(code.body.data() + code.body.size());
  if (followers != 0) run_followed(warp, code, op, lanes);
}

// Completes the barrier or shuffle at which the path has waited, and moves it on.
void finish_wait(Warp& warp, Path& path);

}  // namespace warploom::exec
