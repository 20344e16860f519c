// Which blocks of a long launch are counted and checked. The others only run, with their bounds checked as ever.
#pragma once

#include "sim/launch/options.h"
#include "sim/launch/preparation.h"
#include "sim/trace/observer.h"

namespace warploom::launch {

// The choice depends on nothing but the launch, so it is the same for any number of host threads.
class SpotCheck {
 public:
  SpotCheck(const Options& options, const Preparation& preparation, const LaunchShape& shape);
  SpotCheck(const SpotCheck&) = delete;
  SpotCheck& operator=(const SpotCheck&) = delete;

  // Once the first block has shown how much work there is. Blocks that are timed must be counted too.
  void plan(uint64_t instructions_in_first_block, uint64_t timed_blocks);
  bool is_possible() const { return allowance_.has_value(); }
  bool leaves_blocks_out() const { return stride_ > 1; }
  Finding note() const;

  // The first is the same for like launches, so that what they ask of the GPU can be compared.
  const BlockChoice typical;
  const BlockChoice counted;
  const BlockChoice checked;

 private:
  bool picks(uint64_t block, uint64_t round) const;
  bool is_at_an_end(uint64_t block) const { return block == 0 || block + 1 == blocks_; }

  bool stand_alone_;
  std::optional<uint64_t> allowance_;
  uint64_t blocks_;
  uint64_t stride_ = 1;
  uint64_t timed_blocks_ = 0;
};

// Counts how often the blocks that it hears of run each segment, so that their costs can be scaled up to all blocks.
class Tally final : public Observer {
 public:
  explicit Tally(size_t segments) : executions(segments) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::segments);
  }
  void segment_starts(int /*warp*/, int segment, LaneMask /*lanes*/) override { ++executions[segment]; }

  std::vector<uint64_t> executions;
};

// `counted` is by segment. Each instruction's own executions are those of all blocks.
void scale_up(const ptx::Flow& flow, const std::vector<uint64_t>& counted, std::vector<Totals>& totals);

}  // namespace warploom::launch
