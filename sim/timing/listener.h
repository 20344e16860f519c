// Gathers what the timed blocks do, and hands each one on when it ends.
#pragma once

#include "sim/costs/meter.h"
#include "sim/timing/activity.h"

namespace warploom::timing {

class Listener final : public Observer {
 public:
  using Receiver = std::function<void(BlockActivity&&)>;

  Listener(size_t sites, int warps_per_block, Receiver receive)
      : memo_(sites), warps_per_block_(warps_per_block), receive_(std::move(receive)) {}

  // Of the blocks that start from now on, those before `end` are timed. At first that is only block 0.
  void time_blocks_before(uint64_t end) { timed_end_ = end; }

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void accesses(const Access& access) override;

 private:
  struct Block {
    Attention attention;
    BlockActivity activity;  // with no warps if it is not timed
  };

  costs::Memo memo_;
  int warps_per_block_;
  Receiver receive_;
  uint64_t timed_end_ = 1;
  BySeat<Block> block_;
};

}  // namespace warploom::timing
