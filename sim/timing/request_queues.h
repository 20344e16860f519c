// Each scheduler queues what it has for the units that all four share: loads, stores, shuffles, constants and indexes.
// Those leave in order, so one that must wait holds up all behind it. The queues take turns.
#pragma once

#include "sim/device/occupancy.h"
#include "sim/timing/timed_block.h"

namespace warploom::timing {

class RequestQueues {
 public:
  struct Entry {
    TimedWarp* warp = nullptr;
    const Step* step = nullptr;
    Request request{};
    Cycle issued = 0;
  };

  explicit RequestQueues(int room) : room_(std::clamp<uint32_t>(room, 1, kMostEntries)) {}

  bool is_full(int scheduler) const { return size(scheduler) >= room_; }
  uint32_t size(int scheduler) const { return queues_[scheduler].added - queues_[scheduler].taken; }

  void add(int scheduler, const Entry& entry) {
    Queue& queue = queues_[scheduler];
    queue.entries[queue.added++ % kMostEntries] = entry;
  }
  const Entry& take(int scheduler) {
    Queue& queue = queues_[last_ = scheduler];
    return queue.entries[queue.taken++ % kMostEntries];
  }

  // Finds whose turn is next. `free_at(scheduler, pipe)` says when a unit can take a request.
  void plan(Cycle now, const auto& free_at) {
    next_ = kNever;
    for (int turn = 1; turn <= kSchedulers && next_ > now; ++turn) {
      const int scheduler = (last_ + turn) % kSchedulers;
      if (size(scheduler) == 0) continue;
      const Queue& queue = queues_[scheduler];
      const Cycle when = std::max(now, free_at(scheduler, queue.entries[queue.taken % kMostEntries].step->pipe));
      if (when < next_) next_ = when, next_scheduler_ = scheduler;
    }
  }
  Cycle next() const { return next_; }
  int next_scheduler() const { return next_scheduler_; }

 private:
  static constexpr uint32_t kMostEntries = 32;
  struct Queue {
    uint32_t added = 0;
    uint32_t taken = 0;
    std::array<Entry, kMostEntries> entries{};
  };

  uint32_t room_;
  Cycle next_ = kNever;
  int next_scheduler_ = 0;
  int last_ = 0;
  std::array<Queue, kSchedulers> queues_;
};

}  // namespace warploom::timing
