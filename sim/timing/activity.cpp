#include "sim/timing/activity.h"

#include <algorithm>

#include "sim/costs/banks.h"

namespace warploom::timing {
namespace {

using costs::kLineBytes;
using ptx::Space;

// One lane for each address.
LaneMask first_on_each_address(const Offsets& offsets, LaneMask lanes) {
  LaneMask firsts = 0;
  for (const int lane : LanesOf(lanes)) {
    bool is_first = true;
    for (const int earlier : LanesOf(firsts)) is_first &= offsets[earlier] != offsets[lane];
    firsts |= is_first ? lane_bit(lane) : 0;
  }
  return firsts;
}

// Local memory is interleaved word by word, so lanes at the same offset are neighbours.
Offsets interleaved(Offsets offsets) {
  for (int lane = 0; lane < kWarpSize; ++lane) offsets[lane] = offsets[lane] / 4 * kLineBytes + lane * 4;
  return offsets;
}

}  // namespace

void WarpActivity::add(const Access& access, int passes) {
  const Space space = access.area.space;
  const int bytes = access.site->machine_bytes;
  const bool is_atomic = access.site->kind == ptx::MemoryUse::Kind::atomic;
  Request& request = requests.emplace_back(access.site->instruction, space, uint8_t(passes), 0, uint32_t(lines.size()));
  if (space == Space::shared && is_atomic)
    request.passes = std::max(passes, costs::most_lanes_on_one_address(access.offsets(), access.lanes));
  if (space != Space::global && space != Space::local) return;

  const bool is_local = space == Space::local;
  const Offsets offsets = is_local ? interleaved(access.offsets()) : access.offsets();
  const int words = is_local ? divide_up(bytes, 4) : 1;
  int sectors = 0;
  // Lanes that update one address go to L2 one after another.
  for (LaneMask rest = access.lanes; rest != 0;) {
    const LaneMask turn = is_atomic ? first_on_each_address(offsets, rest) : rest;
    const costs::Lines touched = costs::lines_touched(offsets, turn);
    for (const costs::LineUse& use : touched.all()) {
      for (int word = 0; word < words; ++word)
        lines.push_back({(is_local ? 0 : access.area.address / kLineBytes) + use.line + word, use.sectors});
    }
    sectors += touched.sectors();
    rest &= ~turn;
  }
  request.line_count = std::min<size_t>(lines.size() - request.first_line, UINT8_MAX);
  const int lane_bytes = is_local ? std::min(bytes, 4) : bytes;
  request.is_partial = lane_count(access.lanes) * lane_bytes < sectors * costs::kSectorBytes;
  // L1 has the banks of shared memory, and their conflicts.
  const bool is_load = access.site->kind == ptx::MemoryUse::Kind::load;
  request.passes = access.is_contiguous
                       ? divide_up(bytes, 4)
                       : words * costs::plan_wavefronts(offsets, access.lanes, lane_bytes, is_load).count;
}

}  // namespace warploom::timing
