// Makes a gate of each use of a barrier, and gives the warps their cues.
#pragma once

#include <map>
#include <unordered_map>

#include "sim/timing/activity.h"
#include "sim/trace/observer.h"

namespace warploom::timing {

// One block's __syncthreads() and named barriers.
class BlockBarriers {
 public:
  static constexpr int kNone = -1;

  BlockBarriers() = default;
  explicit BlockBarriers(BlockActivity& block) : block_(&block) { ahead_.fill(kNone); }

  // The warp starts a segment, which ends at this barrier instruction, or at none.
  void heads_for(int warp, int instruction) {
    if (ahead_[warp] != kNone) reach(warp);
    ahead_[warp] = instruction;
  }
  void arrives(int warp, int barrier);
  void releases(const BarrierRelease& release);

 private:
  static constexpr int kBarriers = 16;  // higher numbers are the interpreter's own

  Cue& reach(int warp);
  Gate& gate_of(int barrier);

  BlockActivity* block_ = nullptr;
  Lanes<int> ahead_{};  // by warp
  std::array<Gate*, kBarriers> filling_{};
  uint32_t gone_ = 0;  // warps that have exited, and that a barrier has already waited for
};

// One cluster's mbarriers, and its own barrier. Each phase is a gate.
class Phases {
 public:
  explicit Phases(Gates& gates) : gates_(gates) {}

  void starts(WarpActivity& warp, int rank, const AsyncOperation& operation);
  void signals(BlockActivity& block, int rank, const Signal& signal);

 private:
  struct Barrier {
    uint8_t number = 0;
    std::map<int, Gate*> phases;
  };

  Gate& gate_of(const Signal& signal);

  Gates& gates_;
  std::unordered_map<uint64_t, Barrier> barriers_;
  std::map<int, int> set_up_;                                                // by rank: how many it has
  std::unordered_map<uint64_t, std::pair<WarpActivity*, size_t>> underway_;  // by operation: its Transfer
};

}  // namespace warploom::timing
