// Times a launch whose first blocks are unlike the rest, as where only a triangle of the grid has work. It runs short
// stretches of blocks from all over the grid, and nothing else, so the launch's inputs must be put back afterwards.
#pragma once

#include "sim/launch/timer.h"

namespace warploom::launch {

class SpreadSample {
 public:
  explicit SpreadSample(const Orders& orders);

  // `instructions` are those of the whole launch. Returns null if the blocks could not be run or timed alone.
  timing::Model* run(uint64_t instructions);

 private:
  Options options_;
  Orders orders_;
  SpotCheck spots_;
  std::atomic<bool> is_in_vain_ = false;
  Crew crew_;
  Timer timer_;
};

}  // namespace warploom::launch
