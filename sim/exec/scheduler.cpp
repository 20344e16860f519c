#include "sim/exec/scheduler.h"

#include "sim/exec/calls.h"
#include "sim/exec/paths.h"
#include "sim/exec/phases.h"
#include "sim/exec/segments.h"
#include "sim/exec/spinning.h"
#include "sim/exec/waiting.h"

namespace warploom::exec {
namespace {

using ptx::Control;
using State = Path::State;

Path part_of(Path path, LaneMask lanes, const Edge& at) {
  path.lanes = lanes;
  path.at = at;
  return path;
}

void jump_by_table(Warp& warp, const Path& path, const SegmentCode& code) {
  const uint64_t first = warp.get(code.selector, first_lane(path.lanes));
  bool splits = false;
  for (const int lane : LanesOf(path.lanes)) {
    const uint64_t index = warp.get(code.selector, lane);
    if (index >= code.targets.size()) {
      warp.context->stop(FindingKind::out_of_bounds, Context::culprit(warp, code.last, lane),
                         "address.past_branch_table"_id);
    }
    splits |= code.targets[index].segment != code.targets[first].segment;
    park(warp, part_of(path, lane_bit(lane), code.targets[index]));
  }
  warp.context->totals[code.last].splits += splits;
}

// Acts on a segment's last instruction. Returns false if the path's lanes were parked, or have exited.
bool follow(Warp& warp, Path& path, const SegmentCode& code) {
  const LaneMask taking = code.control == Control::none ? 0 : path.lanes & warp.passing(code.guard);
  if (taking == 0) {
    path.at = code.next;
    return true;
  }
  if (taking != path.lanes) {
    park(warp, part_of(path, path.lanes & ~taking, code.next));
    warp.context->totals[code.last].splits += code.control == Control::branch;
    path.lanes = taking;
  }
  switch (code.control) {
    case Control::branch: path.at = code.targets.front(); return true;
    case Control::warp_sync: return sync_warp(warp, path);
    case Control::phase_wait: return await_phase(warp, path);
    case Control::table_branch: jump_by_table(warp, path, code); break;
    case Control::barrier: arrive_at_barrier(warp, path); break;
    case Control::call: call_function(warp, path); break;
    default:
      if (code.control == Control::leave && path.depth > 0) {
        leave_function(warp, path);
      } else {
        warp.live &= ~path.lanes;
      }
  }
  return false;
}

bool may_run_on(const Warp& warp, const Path& path) {
  return std::ranges::all_of(warp.parked,
                             [&](const Path& other) { return !other.keeps_its_place() || is_behind(path, other); });
}

void run_path(Warp& warp, Path& path) {
  const std::vector<SegmentCode>& segments = warp.context->state.program.segments;
  do {
    if (path.at.loop != LoopNest::kNone) {
      if (!may_go_round(warp, path)) break;
    } else if (segments[path.at.segment].control == Control::call && ++warp.calls % kTurnsBetweenChecks == 0) {
      enforce_limits(warp, path);
    }
    const SegmentCode& code = segments[path.at.segment];
    run_segment(warp, path, code);
    if (!follow(warp, path, code)) return;
  } while (may_run_on(warp, path));
  park(warp, path);
}

void run_warp(Warp& warp) {
  do {
    for (Path path; take_next(warp, path);) run_path(warp, path);
  } while (std::ranges::count(warp.parked, State::at_warp_sync, &Path::state) > 0 && release_warp_syncs(warp));
}

// What the threads that remain are doing, once none of them can run in this round.
struct Census {
  bool yielded = false;
  bool asleep = false;
};

Census wake_spinners(Block& block) {
  Census census;
  for (Warp& warp : block.warps) {
    const uint64_t version = warp.context->version + block.releases;
    const auto should_wake = [&](const Path& path) {
      const bool has_news = path.state == State::asleep && path.repetition.version != version;
      census.asleep |= path.state == State::asleep;
      return path.state == State::yielded || has_news;
    };
    unpark(warp, kAllLanes, should_wake, [&](const Path& path) {
      census.yielded = true;
      park(warp, path);
    });
  }
  return census;
}

}  // namespace

Outcome run_block(Block& block) {
  const Context& context = *block.warps.front().context;
  for (uint32_t round = 1;; ++round) {
    const uint64_t version = context.version;
    const uint64_t releases = block.releases;
    bool any_left = false;
    for (Warp& warp : block.warps) {
      run_warp(warp);
      any_left |= warp.live != 0;
    }
    if (!any_left) return Outcome::finished;
    release_barriers(block);
    if (block.suspended != 0) wake_waiters(block);
    const Census census = block.has_had_spinners ? wake_spinners(block) : Census();
    if (block.releases == releases) {
      if (!census.yielded && !census.asleep) return Outcome::stuck;
      if (!census.yielded) return Outcome::asleep;
      if (context.version == version) return Outcome::waiting;
    }
    // A block that polls between barriers is left and entered again, so its barriers are counted too.
    if (round % kTurnsBetweenChecks != 0 && block.releases / kTurnsBetweenChecks == releases / kTurnsBetweenChecks)
      continue;
    if (only_repeats(block)) return Outcome::asleep;
    if (context.has_observed_order || block.cluster->blocks.size() > 1) return Outcome::waiting;
  }
}

}  // namespace warploom::exec
