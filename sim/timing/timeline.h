// Where the timing model put each warp, and when it let the warp read a clock.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace warploom::timing {

struct Reading {
  int32_t instruction;  // of PTX
  int64_t cycle;
};

struct Timeline {
  struct Warp {
    int sm = 0;
    int slot = 0;
    std::vector<Reading> readings;
  };

  std::map<uint64_t, std::vector<Warp>> blocks;  // the timed ones
  int64_t cycles = 0;                            // until the last of them ended
  uint64_t blocks_in_wave = 0;                   // on the whole GPU
  int64_t wave_cycles = 0;
};

}  // namespace warploom::timing
