// Carries clocks through mbarriers and the cluster's barrier, from those who arrive to those who wait.
// It also checks that an mbarrier's init comes before each use of it.
#pragma once

#include "sim/checks/ordering.h"
#include "sim/checks/watch.h"

namespace warploom::checks {

class SignalChecker final : public Observer {
 public:
  SignalChecker(Watch& watch, Ordering& ordering) : watch_(watch), ordering_(ordering) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void fences(int warp, LaneMask lanes, int instruction) override;
  void starts(const AsyncOperation& operation) override;
  void signals(const Signal& signal) override;

 private:
  struct Barrier {
    std::optional<Moment> init;
    Clock arrived;  // in all its phases so far
    Clock ended;    // in those that have ended
  };
  // A relaxed arrival hands on only what a fence has come after, and a relaxed wait learns nothing until the next.
  struct Relaxed {
    Clock fenced;
    Clock awaited;
  };
  struct Block {
    std::unordered_map<uint64_t, Barrier> barriers;  // rank 0 has the cluster's
    std::vector<Relaxed> warps;
  };

  Barrier& barrier_named(const BarrierName& name) { return blocks_.at(watch_.seat_of(name.rank)).barriers[name.key()]; }
  void check_init(const BarrierName& name, int instruction, int warp, LaneMask lanes);

  Watch& watch_;
  Ordering& ordering_;
  BySeat<Block> blocks_;
};

}  // namespace warploom::checks
