#include "sim/costs/coalescing.h"

#include <algorithm>

namespace warploom::costs {
namespace {

// Lanes usually come in address order, and then need no sorting.
std::span<const int64_t> sorted(const Offsets& offsets, LaneMask lanes, Offsets& room) {
  size_t count = 0;
  for (const int lane : LanesOf(lanes)) room[count++] = offsets[lane];
  const std::span used(room.data(), count);
  if (!std::ranges::is_sorted(used)) std::ranges::sort(used);
  return used;
}

}  // namespace

int Lines::sectors() const {
  constexpr uint64_t kBitsSet = 0x4332'3221'3221'2110;  // a hex digit for each four-bit mask
  int sectors = 0;
  for (const LineUse& use : all()) sectors += int(kBitsSet >> (4 * use.sectors) & 0xf);
  return sectors;
}

// An access is aligned to its size and at most 32 bytes, so it never straddles two sectors.
Lines lines_touched(const Offsets& offsets, LaneMask lanes) {
  Offsets room;
  Lines lines;
  for (const int64_t offset : sorted(offsets, lanes, room)) {
    const int64_t line = offset >> 7;
    if (lines.count == 0 || lines.uses[lines.count - 1].line != line) lines.uses[lines.count++] = {line, 0};
    lines.uses[lines.count - 1].sectors |= 1 << (offset >> 5 & 3);
  }
  return lines;
}

int distinct_addresses(const Offsets& offsets, LaneMask lanes) {
  Offsets room;
  const std::span<const int64_t> ordered = sorted(offsets, lanes, room);
  int distinct = 0;
  for (size_t i = 0; i < ordered.size(); ++i) distinct += int(i == 0 || ordered[i] != ordered[i - 1]);
  return distinct;
}

int most_lanes_on_one_address(const Offsets& offsets, LaneMask lanes) {
  Offsets room;
  const std::span<const int64_t> ordered = sorted(offsets, lanes, room);
  int most = 0;
  int run = 0;
  for (size_t i = 0; i < ordered.size(); ++i) {
    run = i > 0 && ordered[i] == ordered[i - 1] ? run + 1 : 1;
    most = std::max(most, run);
  }
  return most;
}

}  // namespace warploom::costs
