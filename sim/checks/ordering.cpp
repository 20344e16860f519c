#include "sim/checks/ordering.h"

#include <algorithm>

namespace warploom::checks {
namespace {

void raise_to(Lanes<Time>& times, const Lanes<Time>& floor) {
  for (int i = 0; i < kWarpSize; ++i) times[i] = std::max(times[i], floor[i]);
}

}  // namespace

void Ordering::enter(uint64_t block) {
  if (current_ != nullptr && current_->number == block) return;
  const uint64_t turn = shape_.turn_of(block);
  const int rank = int(turn % shape_.cluster_size());
  entered_ = ++now_;
  entries_.push_back({now_, rank, block, turn - rank});
  const auto [entry, is_new] = running_.try_emplace(turn);
  current_ = &entry->second;
  if (!is_new) return;
  const Time start = rank == 0 ? now_ : running_[turn - rank].start;
  *current_ = {
      .number = block, .turn = turn, .start = start, .barrier = ++now_, .warps = std::vector<Warp>(warps_per_block_)};
}

void Ordering::leave_for_good() {
  const uint64_t turn = std::exchange(current_, nullptr)->turn;
  running_.erase(turn);
}

const Ordering::Entry& Ordering::entry_at(Time time) const {
  if (time >= entered_) return entries_.back();
  if (time < entries_[last_found_].time || time >= entries_[last_found_ + 1].time)
    last_found_ = std::ranges::upper_bound(entries_, time, {}, &Entry::time) - entries_.begin() - 1;
  return entries_[last_found_];
}

void Ordering::whole_barrier() {
  current_->barrier = ++now_;
  ++current_->barriers;
  if (!current_->is_subtle) return;
  for (Warp& warp : current_->warps) {
    for (const Knowledge& each : warp.known) current_->known.add(each.clock);
    warp.known.clear();
    current_->observed = std::max(current_->observed, std::ranges::max(warp.observed));
    if (warp.unpublished != 0) current_->fenced = now_;
  }
}

Clock& Ordering::clock_for(int warp, LaneMask lanes) {
  current_->is_subtle = current_->has_clocks = true;
  std::vector<Knowledge>& known = current_->warps[warp].known;
  const auto found = std::ranges::find(known, lanes, &Knowledge::lanes);
  return (found == known.end() ? known.emplace_back(lanes) : *found).clock;
}

void Ordering::release(int warp_number, LaneMask lanes, Clock& into) {
  const Warp& warp = current_->warps[warp_number];
  into.seen.resize(size_t(shape_.cluster_size()) * warps_per_block_);
  into.add(current_->known);
  for (const Knowledge& each : warp.known) {
    if ((each.lanes & lanes) != 0) into.add(each.clock);
  }
  const std::span<Reach> block =
      std::span(into.seen).subspan(entries_.back().rank * warps_per_block_, warps_per_block_);
  for (Reach& reach : block) reach.add({current_->barrier});
  block[warp_number].add({warp.synced, ++now_, lanes});
  for (const int other : LanesOf(warp.lanes.empty() ? 0 : ~lanes))
    block[warp_number].add({0, warp.lanes[first_lane(lanes)][other], lane_bit(other)});
  into.observed = std::max(into.observed, current_->observed);
  for (const int lane : LanesOf(lanes)) into.observed = std::max(into.observed, warp.observed[lane]);
}

void Ordering::acquire(int warp, LaneMask lanes, const Clock& clock) {
  clock_for(warp, lanes).add(clock);
  Lanes<Time>& observed = current_->warps[warp].observed;
  for (const int lane : LanesOf(clock.observed == 0 ? 0 : lanes))
    observed[lane] = std::max(observed[lane], clock.observed);
}

void Ordering::fence_proxy(int warp, LaneMask lanes) {
  Clock clock;
  release(warp, lanes, clock);
  Clock::add_to(clock_for(warp, lanes).fenced, clock.seen);
}

void Ordering::warp_sync(int warp_number, LaneMask lanes) {
  Warp& warp = current_->warps[warp_number];
  ++now_;
  if (current_->is_subtle) {
    Time observed = 0;
    for (const int lane : LanesOf(lanes)) observed = std::max(observed, warp.observed[lane]);
    for (const int lane : LanesOf(lanes)) warp.observed[lane] = observed;
  }
  if (std::ranges::any_of(warp.known, [&](const Knowledge& it) { return (lanes & ~it.lanes) != 0; })) {
    Clock& shared = clock_for(warp_number, lanes);
    for (const Knowledge& each : warp.known) {
      if ((each.lanes & lanes) != 0 && each.lanes != lanes) shared.add(each.clock);
    }
    std::erase_if(warp.known, [&](const Knowledge& it) { return it.lanes != lanes && (it.lanes & ~lanes) == 0; });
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
  Time warp_horizon = warp.synced;
  if (!warp.lanes.empty()) warp_horizon = std::max(warp_horizon, std::ranges::max(warp.lanes[first_lane(lanes)]));
  Time block_horizon = current_->barrier;
  const auto look_at = [&](const Clock& clock) {
    for (int other = 0; other < warps_per_block_ && !clock.seen.empty(); ++other) {
      const Reach& reach = clock.seen[entries_.back().rank * warps_per_block_ + other];
      block_horizon = std::max({block_horizon, reach.all, reach.until});
    }
  };
  for (const Knowledge& each : warp.known) look_at(each.clock);
  warp.fenced = {++now_, warp_horizon, block_horizon};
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
  if (!is_repeat && shape_.cluster_size() > 1) publish_peers(warp_number, lanes);
  warp.unpublished &= ~fenced;
  current_->fenced = 0;
}

// A signal also publishes what the other blocks of the cluster are known to have done.
void Ordering::publish_peers(int warp, LaneMask lanes) {
  Clock clock;
  release(warp, lanes, clock);
  for (int rank = 0; rank < shape_.cluster_size(); ++rank) {
    Time known = 0;
    for (const Reach& reach : std::span(clock.seen).subspan(rank * warps_per_block_, warps_per_block_))
      known = std::max({known, reach.all, reach.until});
    if (rank != entries_.back().rank)
      publications_[shape_.peer_of(current_->number, rank)].push_back(
          {now_, -1, 0, {.block = known}, current_->wide_fence});
  }
}

void Ordering::observe(int warp, LaneMask lanes) {
  current_->is_subtle = true;
  for (const int lane : LanesOf(lanes)) current_->warps[warp].observed[lane] = now_;
}

bool Ordering::was_published(uint64_t block, const Moment& moment, Time observed) const {
  const auto entry = publications_.find(block);
  if (entry == publications_.end()) return false;
  const std::vector<Publication>& published = entry->second;
  const Time time = moment.time;
  for (auto it = std::ranges::upper_bound(published, time, {}, &Publication::time);
       it != published.end() && it->time <= observed; ++it) {
    if (block != current_->number && time >= it->for_other_blocks) continue;
    if (time < it->covers.block) return true;
    if (it->warp != moment.warp) continue;
    if (time < it->covers.warp || (time < it->covers.own && (it->lanes & moment.lanes) != 0)) return true;
  }
  return false;
}

LaneMask Ordering::knowers_in_warp(const Moment& moment, LaneMask among) const {
  const Warp& warp = current_->warps[moment.warp];
  if (moment.time < warp.synced) return among;
  LaneMask found = among & moment.lanes;
  for (const int lane : LanesOf(warp.lanes.empty() ? 0 : among & ~found)) {
    for (const int other : LanesOf(moment.lanes)) found |= moment.time < warp.lanes[lane][other] ? lane_bit(lane) : 0;
  }
  return found;
}

LaneMask Ordering::knowers_by_clock(Clock::Reaches Clock::* layer, const Moment& moment, int warp,
                                    LaneMask among) const {
  const Entry& entry = entry_at(moment.time);
  if (entry.first_turn != entries_.back().first_turn) return 0;
  const size_t index = entry.rank * warps_per_block_ + moment.warp;
  const auto covers = [&](const Clock& clock) {
    return !(clock.*layer).empty() && (clock.*layer)[index].covers(moment);
  };
  if (covers(current_->known)) return among;
  LaneMask found = 0;
  for (const Knowledge& each : current_->warps[warp].known) found |= covers(each.clock) ? each.lanes : 0;
  return found & among;
}

LaneMask Ordering::fenced_knowers(const Moment& moment, int warp, LaneMask among) const {
  return knowers_by_clock(&Clock::fenced, moment, warp, among);
}

LaneMask Ordering::knowers(const Moment& moment, int warp, LaneMask among) const {
  if (moment.time == current_->start) return among;
  const uint64_t block = block_at(moment.time);
  LaneMask found = 0;
  if (block == current_->number) {
    if (moment.time < current_->barrier) return among;
    if (moment.warp == warp) found = knowers_in_warp(moment, among);
  }
  if (found != among && current_->has_clocks) found |= knowers_by_clock(&Clock::seen, moment, warp, among);
  for (const int lane : LanesOf(publications_.empty() ? 0 : among & ~found)) {
    const Time observed = std::max(current_->observed, current_->warps[warp].observed[lane]);
    found |= observed > moment.time && was_published(block, moment, observed) ? lane_bit(lane) : 0;
  }
  return found;
}

}  // namespace warploom::checks
