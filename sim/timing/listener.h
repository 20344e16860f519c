// Gathers what the timed blocks do, and hands them on in the order in which they started.
#pragma once

#include "sim/costs/meter.h"
#include "sim/timing/barriers.h"
#include "sim/timing/flags.h"

namespace warploom::timing {

class Listener final : public Observer {
 public:
  using Receiver = std::function<void(BlockActivity&&)>;

  Listener(const Kernel& kernel, const LaunchShape& shape, costs::Meter& meter, Receiver receive);

  // Of the blocks that start from now on, those before turn `end` are timed. At first that is only the first cluster.
  void time_blocks_before(uint64_t end) { timed_end_ = end; }

  void correct(const costs::Regrouping& regrouping) {
    BlockActivity& activity = block_->activity;
    if (!activity.warps.empty() && activity.is_whole) activity.warps[regrouping.warp].correct(regrouping);
  }

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void sleeps(int warp, int instruction, uint32_t nanoseconds) override {
    block_->activity.warps[warp].add_sleep(instruction, nanoseconds);
  }
  void has_odd_operands(int warp, int instruction, LaneMask plain, LaneMask extreme) override {
    block_->activity.warps[warp].add_odd_operands(instruction, plain, extreme);
  }
  void matches(int warp, int instruction, int different_values) override {
    block_->activity.warps[warp].add_match(instruction, different_values);
  }
  void accesses(const Access& access) override;
  void arrives(int warp, int barrier) override { block_->barriers.arrives(warp, barrier); }
  void releases(const BarrierRelease& release) override { block_->barriers.releases(release); }
  void starts(const AsyncOperation& operation) override;
  void signals(const Signal& signal) override;
  void before(const Execution& execution) override { follow(execution.warp, flags_.before(execution)); }
  void after(const Execution& execution) override { follow(execution.warp, flags_.after(execution)); }

 private:
  struct Cluster {
    Gates gates;
    Phases phases{gates};
    Flags::Memory shared{gates, {}};
  };
  struct Block {
    Attention attention;
    BlockActivity activity;  // with no warps if it is not timed
    std::shared_ptr<Cluster> cluster;
    int rank = 0;
    BlockBarriers barriers;
    std::vector<Flags::Party> parties;  // by warp, if the kernel polls
  };

  void listen(bool does) const;
  void follow(int warp, bool does) const { block_->attention.follow(warp, does); }

  const ptx::Flow& flow_;
  LaunchShape shape_;
  costs::Meter& meter_;
  Receiver receive_;
  Flags flags_;
  std::vector<int> barrier_of_;  // by segment: the barrier instruction that ends it
  uint64_t timed_end_;
  std::vector<std::array<size_t, 3>> last_sizes_;  // by warp: visits, requests and lines, in the last block to end
  BySeat<Block> block_;
  std::shared_ptr<Cluster> newest_cluster_;
  std::map<uint64_t, std::optional<BlockActivity>> started_;  // by turn; empty until it ends
};

}  // namespace warploom::timing
