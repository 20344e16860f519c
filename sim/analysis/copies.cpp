#include "sim/analysis/copies.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/costs/coalescing.h"

namespace warploom::analysis {
namespace {

constexpr uint64_t kMostRowsInABox = 1 << 14;  // more would not fit in shared memory

bool is_tensor_end(const Trace& trace, const AsyncEvent& copy, End end) {
  const int region = place_of(copy, end).region;
  return copy.map != Event::kNone && region != Place::kUnknown && trace.regions[region].space != ptx::Space::shared;
}

std::vector<ByteRun> runs_of_box(const TensorMap& map, const AsyncEvent& copy, int64_t start) {
  const int64_t first = std::max(copy.corner[0], 0);
  const int64_t end = std::min(int64_t{copy.corner[0]} + map.box[0], int64_t(map.sizes[0]));
  std::vector<ByteRun> runs;
  for (uint64_t row = 0; first < end && row < std::min(map.rows(), kMostRowsInABox); ++row) {
    uint64_t offset = start + first * map.element_bytes();
    bool is_inside = true;
    uint64_t rest = row;
    for (int axis = 1; axis < map.rank; rest /= map.taken(axis++)) {
      const uint64_t at = copy.corner[axis] + rest % map.taken(axis) * map.steps[axis];
      is_inside &= at < map.sizes[axis];
      offset += at * map.strides[axis];
    }
    if (is_inside) runs.push_back({int64_t(offset), (end - first) * map.element_bytes()});
  }
  return runs;
}

// Its event has two sets of places, one for each end.
std::vector<ByteRun> runs_of_lanes(const WarpDetail& warp, const AsyncEvent& copy, int region) {
  const Event& event = warp.events[copy.event];
  std::vector<ByteRun> runs;
  for (size_t set = event.places; set < std::min<size_t>(event.places + 2, warp.places.size()) && runs.empty(); ++set) {
    for (const int lane : LanesOf(event.executed)) {
      if (const Place place = warp.places[set][lane]; place.region == region)
        runs.push_back({place.offset, copy.bytes / lane_count(event.executed)});
    }
  }
  return runs;
}

// A box lies in shared memory row after row. Any other array has the rows that it was declared with, or is folded.
int64_t bytes_in_a_row(const Region& region, const TensorMap* map) {
  if (map != nullptr) return map->row_pitch();
  if (region.shape.size() > 1) return region.shape.back() * region.element_bytes;
  return int64_t(std::max<uint64_t>(std::bit_ceil(uint64_t(std::sqrt(double(region.bytes)))), costs::kLineBytes));
}

}  // namespace

std::vector<ByteRun> runs_of(const Trace& trace, const BlockDetail& block, const AsyncEvent& copy, End end) {
  const Place place = place_of(copy, end);
  if (place.region == Place::kUnknown) return {};
  if (is_tensor_end(trace, copy, end)) return runs_of_box(block.maps[copy.map], copy, place.offset);
  if (copy.kind == AsyncKind::copy) return runs_of_lanes(block.warps[copy.warp], copy, place.region);
  return {{place.offset, copy.bytes}};
}

bool Plane::overhangs() const {
  return std::ranges::any_of(boxes, [&](const Box& it) {
    return it.x < 0 || it.y < 0 || it.x + it.width > columns || it.y + it.height > rows;
  });
}

Plane plane_of(const Trace& trace, const BlockDetail& block, const AsyncEvent& copy, End end) {
  const TensorMap* map = copy.map != Event::kNone ? &block.maps[copy.map] : nullptr;
  if (is_tensor_end(trace, copy, end)) {
    return {
        int64_t(map->sizes[0]), int64_t(map->sizes[1]), {{copy.corner[0], copy.corner[1], map->box[0], map->box[1]}}};
  }
  if (place_of(copy, end).region == Place::kUnknown) return {};
  const Region& region = trace.regions[place_of(copy, end).region];
  Plane plane{std::max<int64_t>(bytes_in_a_row(region, map), 1)};
  plane.rows = std::max<int64_t>(divide_up(int64_t(region.bytes), plane.columns), 1);
  // A run is the end of one row, then whole rows, and then the start of another.
  for (auto [offset, bytes] : runs_of(trace, block, copy, end)) {
    while (bytes > 0 && offset >= 0) {
      const int64_t x = offset % plane.columns;
      const int64_t width = std::min(bytes, plane.columns - x);
      const int64_t height = width == plane.columns ? bytes / width : 1;
      plane.boxes.push_back({x, offset / plane.columns, width, height});
      offset += width * height;
      bytes -= width * height;
    }
  }
  return plane;
}

int Swizzling::place_of(int row, int piece) const {
  const uint32_t plain = address + row * map.row_pitch() + piece * kPieceBytes;
  return int(map.swizzled(plain) - address / costs::kLineBytes * costs::kLineBytes) / kPieceBytes;
}

int Swizzling::passes_for(int piece) const {
  std::array<int, kPiecesInALine> in_banks{};
  for (int row = 0; row < rows(); ++row) ++in_banks[place_of(row, piece) % kPiecesInALine];
  return std::ranges::max(in_banks);
}

}  // namespace warploom::analysis
