// Memory as the user's source knows it: by name, and in elements.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/ptx/types.h"

namespace warploom {

// A buffer, a variable, or the threads' local memory.
struct Region {
  std::string name;
  ptx::Space space = ptx::Space::global;
  uint64_t bytes = 0;
  int element_bytes = 1;
};

struct BufferSummary {
  std::string name;
  uint32_t crc32 = 0;
  double sum = 0;
  std::vector<double> samples;  // all its elements, or some thousands that are evenly spread
};

}  // namespace warploom
