#include "sim/checks/ordering.h"

#include <algorithm>

namespace warploom::checks {
namespace {

void raise_to(Lanes<Ordering::Time>& times, const Lanes<Ordering::Time>& floor) {
  for (int i = 0; i < kWarpSize; ++i) times[i] = std::max(times[i], floor[i]);
}

}  // namespace

void Ordering::enter(uint64_t block) {
  entered_ = ++now_;
  entries_.emplace_back(now_, block);
  const auto [entry, is_new] = running_.try_emplace(block);
  current_ = &entry->second;
  if (is_new) *current_ = {.number = block, .start = now_, .warps = std::vector<Warp>(warps_per_block_)};
}

void Ordering::leave_for_good() {
  const uint64_t number = current_->number;
  running_.erase(number);
}

uint64_t Ordering::block_at(Time time) const {
  return std::prev(std::ranges::upper_bound(entries_, time, {}, &std::pair<Time, uint64_t>::first))->second;
}

void Ordering::whole_barrier() {
  current_->barrier = ++now_;
  ++current_->barriers;
  if (!current_->is_subtle) return;
  for (const Warp& warp : current_->warps) {
    current_->observed = std::max(current_->observed, std::ranges::max(warp.observed));
    if (warp.unpublished != 0) current_->fenced = now_;
  }
}

void Ordering::arrive(int barrier, int warp) {
  current_->is_subtle = true;
  Lanes<Time>& known = current_->arrivals[barrier];
  raise_to(known, current_->warps[warp].other_warps);
  known[warp] = ++now_;
}

void Ordering::release(int barrier, uint32_t waiting_warps) {
  for (const int warp : LanesOf(waiting_warps))
    raise_to(current_->warps[warp].other_warps, current_->arrivals[barrier]);
  current_->arrivals.erase(barrier);
}

void Ordering::warp_sync(int warp_number, LaneMask lanes) {
  Warp& warp = current_->warps[warp_number];
  ++now_;
  if (current_->is_subtle) {
    Time observed = 0;
    for (const int lane : LanesOf(lanes)) observed = std::max(observed, warp.observed[lane]);
    for (const int lane : LanesOf(lanes)) warp.observed[lane] = observed;
  }
  if (lanes == kAllLanes) {
    warp.synced = now_;
    return;
  }
  warp.lanes.resize(kWarpSize);
  Lanes<Time> known{};
  for (const int lane : LanesOf(lanes)) {
    raise_to(known, warp.lanes[lane]);
    known[lane] = now_;
  }
  for (const int lane : LanesOf(lanes)) warp.lanes[lane] = known;
}

// A fence covers the thread's own accesses, and all that were already ordered before them.
void Ordering::fence(int warp_number, LaneMask lanes, bool reaches_other_blocks) {
  Warp& warp = current_->warps[warp_number];
  Time warp_horizon = std::max(warp.synced, warp.other_warps[warp_number]);
  if (!warp.lanes.empty()) warp_horizon = std::max(warp_horizon, std::ranges::max(warp.lanes[first_lane(lanes)]));
  warp.fenced = {++now_, warp_horizon, std::max(current_->barrier, std::ranges::max(warp.other_warps))};
  warp.unpublished |= lanes;
  if (reaches_other_blocks) current_->wide_fence = now_;
  current_->is_subtle = true;
}

// Another thread may send the signal, if a barrier or a warp synchronisation came after the fence.
void Ordering::signal(int warp_number, LaneMask lanes) {
  Warp& warp = current_->warps[warp_number];
  const bool synced_since = warp.synced > warp.fenced.own || !warp.lanes.empty();
  const LaneMask fenced = warp.unpublished & (synced_since ? kAllLanes : lanes);
  if (fenced == 0 && current_->fenced == 0) return;
  Horizon covers = warp.fenced;
  covers.block = std::max(covers.block, current_->fenced);
  std::vector<Publication>& published = publications_[current_->number];
  const bool is_repeat = !published.empty() && published.back().warp == warp_number &&
                         published.back().lanes == fenced && published.back().covers.own == covers.own &&
                         published.back().covers.block == covers.block;
  if (!is_repeat) published.push_back({++now_, warp_number, fenced, covers, current_->wide_fence});
  warp.unpublished &= ~fenced;
  current_->fenced = 0;
}

void Ordering::observe(int warp, LaneMask lanes) {
  current_->is_subtle = true;
  for (const int lane : LanesOf(lanes)) current_->warps[warp].observed[lane] = now_;
}

bool Ordering::was_published(uint64_t block, Time time, int thread, Time observed) const {
  const auto entry = publications_.find(block);
  if (entry == publications_.end()) return false;
  const std::vector<Publication>& published = entry->second;
  for (auto it = std::ranges::upper_bound(published, time, {}, &Publication::time);
       it != published.end() && it->time <= observed; ++it) {
    if (block != current_->number && time >= it->for_other_blocks) continue;
    if (time < it->covers.block) return true;
    if (it->warp != thread / kWarpSize) continue;
    if (time < it->covers.warp || (time < it->covers.own && has_lane(it->lanes, thread % kWarpSize))) return true;
  }
  return false;
}

bool Ordering::is_before_subtly(Time time, int earlier_thread, int thread) const {
  const Warp& warp = current_->warps[thread / kWarpSize];
  const int lane = thread % kWarpSize;
  const uint64_t block = time >= entered_ ? current_->number : block_at(time);
  if (block == current_->number) {
    if (time < current_->barrier || earlier_thread == thread || time < warp.other_warps[earlier_thread / kWarpSize])
      return true;
    if (earlier_thread / kWarpSize == thread / kWarpSize &&
        (time < warp.synced || (!warp.lanes.empty() && time < warp.lanes[lane][earlier_thread % kWarpSize]))) {
      return true;
    }
  }
  const Time observed = std::max(current_->observed, warp.observed[lane]);
  return observed > time && was_published(block, time, earlier_thread, observed);
}

}  // namespace warploom::checks
