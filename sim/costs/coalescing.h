// What a warp's global-memory request costs. Memory moves in aligned sectors of 32 bytes, four to
// a cache line, and a request fetches every sector that any of its lanes touches.
#pragma once

#include <span>

#include "sim/trace/access.h"

namespace warploom::costs {

inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;

struct LineUse {
  int64_t line;
  uint8_t sectors;  // a bit for each of the line's four
};

struct Lines {
  Lanes<LineUse> uses;
  int count = 0;

  std::span<const LineUse> all() const { return {uses.data(), size_t(count)}; }
  int sectors() const;
};

Lines lines_touched(const Offsets& offsets, LaneMask lanes);

// Lanes that use the same address share it.
int distinct_addresses(const Offsets& offsets, LaneMask lanes);
int most_lanes_on_one_address(const Offsets& offsets, LaneMask lanes);

}  // namespace warploom::costs
