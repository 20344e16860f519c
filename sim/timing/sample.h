// Which part of a launch to time. A large launch repeats itself twice over: its SMs do alike, and
// so do its waves of blocks. A sample has fewer of both, and keeps the last, partial wave.
#pragma once

#include <cstdint>

namespace warploom::timing {

struct Sample {
  int sms = 0;
  uint64_t blocks = 0;  // the launch's first
  uint64_t waves_left_out = 0;
};

Sample whole_launch(uint64_t blocks, int sms);
Sample choose_sample(uint64_t blocks, int sms, int blocks_per_sm, uint64_t instructions_per_block);

}  // namespace warploom::timing
