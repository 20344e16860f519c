// Decides whether an earlier access is ordered before what a thread does now: by being its own, by
// a barrier of any kind, by a warp synchronisation, or by a fence and an atomic that this thread has seen.
//
// The usual barriers are single times. The others carry clocks. The rule for fences does not follow which
// address carried the signal, so it can miss a race between users of two different locks, but it
// never blames code that is correct.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/checks/clock.h"
#include "sim/core/geometry.h"

namespace warploom::checks {

class Ordering {
 public:
  explicit Ordering(const LaunchShape& shape) : shape_(shape), warps_per_block_(shape.warps_per_block()) {}

  // Everything below concerns the block that was entered last.
  void enter(uint64_t block);
  void leave_for_good();

  Time now() const { return now_; }
  Time tick() { return ++now_; }
  // No access has this time, and it comes before all that the cluster does.
  Time cluster_start() const { return current_->start; }
  // Accesses from the first time up to the second come before whatever any thread of the block does now.
  std::pair<Time, Time> settled_span() const { return {entered_, current_->barrier}; }
  Time last_barrier() const { return current_->barrier; }
  uint32_t barriers() const { return current_->barriers; }
  uint64_t block_at(Time time) const { return entry_at(time).block; }

  void whole_barrier();
  // Lanes put all that they have done and know into a clock, or learn what one holds.
  void release(int warp, LaneMask lanes, Clock& into);
  void acquire(int warp, LaneMask lanes, const Clock& clock);
  void fence_proxy(int warp, LaneMask lanes);
  void warp_sync(int warp, LaneMask lanes);
  void fence(int warp, LaneMask lanes, bool reaches_other_blocks);
  void signal(int warp, LaneMask lanes);   // an atomic or volatile write, which publishes what was fenced
  void observe(int warp, LaneMask lanes);  // an atomic or volatile read

  bool is_before(Time time, int earlier_thread, int thread) const {
    if (time >= entered_ && (time < current_->barrier || earlier_thread == thread)) return true;
    if (time >= entered_ && !current_->is_subtle && earlier_thread / kWarpSize != thread / kWarpSize) return false;
    return knowers(Moment::of(time, earlier_thread), thread / kWarpSize, lane_bit(thread % kWarpSize)) != 0;
  }

  // Those among some lanes of a warp that come after the moment, of any of its lanes.
  LaneMask knowers(const Moment& moment, int warp, LaneMask among) const;
  // The same, if a proxy fence must lie between.
  LaneMask fenced_knowers(const Moment& moment, int warp, LaneMask among) const;

 private:
  // Each figure is a time: accesses before it are visible.
  struct Horizon {
    Time own = 0;
    Time warp = 0;
    Time block = 0;
  };
  struct Publication {
    Time time;
    int warp;
    LaneMask lanes;
    Horizon covers;
    Time for_other_blocks;  // they see only what came before this
  };
  struct Knowledge {
    LaneMask lanes;
    Clock clock;
  };
  struct Warp {
    Time synced = 0;                 // all its lanes with each other
    std::vector<Lanes<Time>> lanes;  // [reader][writer], once only some lanes have synchronised
    std::vector<Knowledge> known;    // a lane knows what all those that have it do
    Lanes<Time> observed{};
    Horizon fenced;
    LaneMask unpublished = 0;
  };
  struct Block {
    uint64_t number = 0;
    uint64_t turn = 0;
    Time start = 0;
    Time barrier = 0;
    uint32_t barriers = 0;
    Time wide_fence = 0;  // the last whose scope was more than the block
    Time observed = 0;
    Time fenced = 0;         // what some thread has fenced on behalf of the whole block
    bool is_subtle = false;  // it has used fences, atomics or barriers of some warps only
    std::vector<Warp> warps;
    bool has_clocks = false;
    Clock known;  // to all its threads
  };
  // From this time on a block ran.
  struct Entry {
    Time time;
    int rank;
    uint64_t block;
    uint64_t first_turn;  // of its cluster
  };

  const Entry& entry_at(Time time) const;
  Clock& clock_for(int warp, LaneMask lanes);
  LaneMask knowers_in_warp(const Moment& moment, LaneMask among) const;
  LaneMask knowers_by_clock(Clock::Reaches Clock::* layer, const Moment& moment, int warp, LaneMask among) const;
  void publish_peers(int warp, LaneMask lanes);
  bool was_published(uint64_t block, const Moment& moment, Time observed) const;

  const LaunchShape& shape_;
  int warps_per_block_;
  Time now_ = 1;
  Time entered_ = 0;
  Block* current_ = nullptr;
  std::map<uint64_t, Block> running_;
  std::vector<Entry> entries_;
  mutable size_t last_found_ = 0;  // among them
  std::unordered_map<uint64_t, std::vector<Publication>> publications_;
};

}  // namespace warploom::checks
