// What a warp's shared-memory request costs. Shared memory has 32 banks, each four bytes wide.
// In one pass, or wavefront, a bank serves one word, to any number of lanes.
#pragma once

#include "sim/costs/coalescing.h"

namespace warploom::costs {

inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;

constexpr int bank_of(int64_t offset) { return int(offset >> 2 & (kBanks - 1)); }

struct Wavefronts {
  int count = 0;
  int ideal = 0;          // with no bank conflict
  Lanes<uint8_t> pass{};  // the wavefront that serves each lane
};

Wavefronts plan_wavefronts(const Offsets& offsets, LaneMask lanes, int bytes, bool is_load);

}  // namespace warploom::costs
