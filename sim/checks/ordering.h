// Decides whether an earlier access is ordered before what a thread does now: by being its own, by
// a barrier, by a warp synchronisation, or by a fence and an atomic that this thread has seen.
//
// Time is a counter that ticks at every synchronisation. The rule for fences does not follow which
// address carried the signal, so it can miss a race between users of two different locks, but it
// never blames code that is correct.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/core/lanes.h"

namespace warploom::checks {

class Ordering {
 public:
  using Time = uint32_t;

  explicit Ordering(int warps_per_block) : warps_per_block_(warps_per_block) {}

  // Everything below concerns the block that was entered last.
  void enter(uint64_t block);
  void leave_for_good();

  Time now() const { return now_; }
  Time block_start() const { return current_->start; }
  // Accesses from the first time up to the second come before whatever any thread of the block does now.
  std::pair<Time, Time> settled_span() const { return {entered_, current_->barrier}; }
  Time last_barrier() const { return current_->barrier; }
  uint32_t barriers() const { return current_->barriers; }
  uint64_t block_at(Time time) const;

  void whole_barrier();
  void arrive(int barrier, int warp);  // for a barrier that only some of the block's warps use
  void release(int barrier, uint32_t waiting_warps);
  void warp_sync(int warp, LaneMask lanes);
  void fence(int warp, LaneMask lanes, bool reaches_other_blocks);
  void signal(int warp, LaneMask lanes);   // an atomic or volatile write, which publishes what was fenced
  void observe(int warp, LaneMask lanes);  // an atomic or volatile read

  bool is_before(Time time, int earlier_thread, int thread) const {
    if (time >= entered_ && (time < current_->barrier || earlier_thread == thread)) return true;
    if (time >= entered_ && !current_->is_subtle && earlier_thread / kWarpSize != thread / kWarpSize) return false;
    return is_before_subtly(time, earlier_thread, thread);
  }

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
  struct Warp {
    Time synced = 0;                 // all its lanes with each other
    std::vector<Lanes<Time>> lanes;  // [reader][writer], once only some lanes have synchronised
    Lanes<Time> other_warps{};
    Lanes<Time> observed{};
    Horizon fenced;
    LaneMask unpublished = 0;
  };
  struct Block {
    uint64_t number = 0;
    Time start = 0;
    Time barrier = 0;
    uint32_t barriers = 0;
    Time wide_fence = 0;  // the last whose scope was more than the block
    Time observed = 0;
    Time fenced = 0;         // what some thread has fenced on behalf of the whole block
    bool is_subtle = false;  // it has used fences, atomics or barriers of some warps only
    std::vector<Warp> warps;
    std::map<int, Lanes<Time>> arrivals;
  };

  bool is_before_subtly(Time time, int earlier_thread, int thread) const;
  bool was_published(uint64_t block, Time time, int thread, Time observed) const;

  int warps_per_block_;
  Time now_ = 1;
  Time entered_ = 0;
  Block* current_ = nullptr;
  std::map<uint64_t, Block> running_;
  std::vector<std::pair<Time, uint64_t>> entries_;
  std::unordered_map<uint64_t, std::vector<Publication>> publications_;
};

}  // namespace warploom::checks
