#include "sim/timing/listener.h"

namespace warploom::timing {
namespace {

constexpr size_t kMostTimedSteps = 1 << 24;  // for one warp

}  // namespace

void Listener::block_starts(uint64_t block, size_t seat, Attention attention) {
  const bool is_timed = block < timed_end_;
  block_.take(seat) = {attention,
                       {.block = block, .warps = std::vector<WarpActivity>(is_timed ? warps_per_block_ : 0)}};
  attention.listen(Topic::segments, is_timed);
  attention.listen(Topic::accesses, is_timed);
}

void Listener::block_ends() {
  if (!block_->activity.warps.empty()) receive_(std::move(block_->activity));
}

void Listener::segment_starts(int warp, int segment, LaneMask lanes) {
  WarpActivity& activity = block_->activity.warps[warp];
  activity.visits.push_back({segment, lanes});
  if (activity.visits.size() + activity.lines.size() <= kMostTimedSteps) return;
  block_->activity.is_whole = false;
  block_->attention.listen(Topic::segments, false);
  block_->attention.listen(Topic::accesses, false);
}

void Listener::accesses(const Access& access) {
  if (!access.reaches_machine()) return;
  const bool goes_by_lines = access.area.space == ptx::Space::global || access.area.space == ptx::Space::local;
  block_->activity.warps[access.warp].add(access, goes_by_lines ? 0 : memo_.cost_of(access).actual);
}

}  // namespace warploom::timing
