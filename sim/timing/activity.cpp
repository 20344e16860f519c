#include "sim/timing/activity.h"

namespace warploom::timing {

void WarpActivity::add(const analysis::Access& access, int passes) {
  using ptx::Space;
  const Space space = access.area.space;
  const int bytes = access.site->machine_bytes;
  Request request{access.site->instruction, space, uint8_t(passes), 0, uint8_t(bytes), uint32_t(lines.size())};
  if (access.site->kind == ptx::MemoryUse::Kind::atomic) {
    const int crowd = analysis::most_lanes_on_one_address(access.offsets(), access.lanes);
    request.passes = std::max(crowd, space == Space::shared ? passes : 0);
  }
  if (space == Space::global || space == Space::local) {
    analysis::Offsets offsets = access.offsets();
    // Local memory is interleaved word by word, so lanes at the same offset are neighbours.
    for (int lane = 0; space == Space::local && lane < kWarpSize; ++lane) {
      offsets[lane] = offsets[lane] / 4 * analysis::kLineBytes + lane * 4;
    }
    const uint64_t first = space == Space::local ? 0 : access.area.address / analysis::kLineBytes;
    const int words = space == Space::local ? divide_up(bytes, 4) : 1;
    const analysis::Lines touched = analysis::lines_touched(offsets, access.lanes);
    for (const analysis::LineUse& use : touched.all()) {
      for (int word = 0; word < words; ++word) lines.push_back({first + use.line + word, use.sectors});
    }
    request.is_sparse = 2 * lane_count(access.lanes) * std::min(bytes, space == Space::local ? 4 : bytes) < touched.sectors() * analysis::kSectorBytes;
    request.line_count = std::min<size_t>(lines.size() - request.first_line, UINT8_MAX);
  }
  requests.push_back(request);
}

}  // namespace warploom::timing
