#include "sim/costs/banks.h"

#include <algorithm>

namespace warploom::costs {
namespace {

bool partners_share(const Offsets& offsets, LaneMask lanes, int distance) {
  bool all_share = true;
  for (const int lane : LanesOf(lanes))
    all_share &= !has_lane(lanes, lane ^ distance) || offsets[lane] == offsets[lane ^ distance];
  return all_share;
}

// A wavefront carries 128 bytes, so 8-byte accesses go by half-warps and 16-byte ones by quarters.
// A load serves twice as many lanes if they pair up, with their neighbour or the next but one.
int lanes_served_together(const Offsets& offsets, LaneMask lanes, int bytes, bool is_load) {
  if (bytes <= kBankBytes) return kWarpSize;
  const bool paired = is_load && (partners_share(offsets, lanes, 1) || partners_share(offsets, lanes, 2));
  return kBanks * kBankBytes / bytes * (paired ? 2 : 1);
}

}  // namespace

Wavefronts plan_wavefronts(const Offsets& offsets, LaneMask lanes, int bytes, bool is_load) {
  Wavefronts plan;
  const int width = lanes_served_together(offsets, lanes, bytes, is_load);
  for (int first = 0; first < kWarpSize; first += width) {
    const LaneMask group = lanes & (lanes_below(width) << first);
    if (group == 0) continue;
    // A wide access is aligned, so its first bank stands for all that it covers.
    std::array<LaneMask, kBanks> askers{};  // one lane for each different word asked of a bank
    std::array<uint8_t, kBanks> words{};
    for (const int lane : LanesOf(group)) {
      const int bank = bank_of(offsets[lane]);
      int twin = -1;
      for (const int earlier : LanesOf(askers[bank])) {
        if (offsets[earlier] >> 2 == offsets[lane] >> 2) twin = earlier;
      }
      plan.pass[lane] = twin >= 0 ? plan.pass[twin] : plan.count + words[bank]++;
      if (twin < 0) askers[bank] |= lane_bit(lane);
    }
    plan.count += std::ranges::max(words);
    ++plan.ideal;
  }
  return plan;
}

}  // namespace warploom::costs
