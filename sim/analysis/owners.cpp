#include "sim/analysis/owners.h"

#include <algorithm>

#include "sim/analysis/copies.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

constexpr uint64_t kMostElements = 1 << 27;

}  // namespace

int region_named(const Trace& trace, const std::string& name) {
  const auto found = std::ranges::find_if(
      trace.regions, [&](const Region& it) { return it.name == name && it.space != ptx::Space::shared; });
  return found == trace.regions.end() ? Place::kUnknown : int(found - trace.regions.begin());
}

Owners::Owners(const Kernel* kernel, const Trace& trace, const std::string& buffer) : trace_(trace) {
  const int region = region_named(trace, buffer);
  if (region == Place::kUnknown) return;
  element_bytes_ = trace.regions[region].element_bytes;
  count_ = std::min(trace.regions[region].bytes / element_bytes_, kMostElements);
  cells_ = Pages(count_ * sizeof(Cell));
  for (uint32_t detail = 0; detail < trace.details.size(); ++detail) {
    const BlockDetail& block = trace.details[detail];
    for (uint32_t number = 0; number < block.warps.size(); ++number) {
      const WarpDetail& warp = block.warps[number];
      for (int i = 0; i < int(warp.events.size()); ++i) {
        const Event& event = warp.events[i];
        if (event.places == Event::kNone) continue;
        const auto use = ptx::memory_use_of(kernel->instruction(event.instruction)).value_or(ptx::MemoryUse{});
        for (const int lane : LanesOf(event.executed)) {
          const Place& place = warp.places[event.places][lane];
          if (place.region == region)
            note(place.offset, use.bytes,
                 {detail + 1, number * kWarpSize + lane, use.kind != ptx::MemoryUse::Kind::load, i});
        }
      }
    }
    note_copies(detail, region);
    for (int i = 0; i < int(block.tile_events.size()); ++i) {
      for (const Place& place : block.tile_events[i].places) {
        if (place.region == region)
          note(place.offset, 1, {detail + 1, 0, block.tile_events[i].kind != TileEvent::Kind::load, i});
      }
    }
  }
}

// What a copy moves belongs to the thread that started it.
void Owners::note_copies(uint32_t detail, int region) {
  const BlockDetail& block = trace_.details[detail];
  for (const AsyncEvent& copy : block.operations) {
    const End end = copy.to.region == region ? End::to : End::from;
    if (copy.kind == AsyncKind::copy || place_of(copy, end).region != region) continue;
    const uint32_t thread =
        copy.warp * kWarpSize + first_lane(block.warps[copy.warp].events[copy.event].executed) % kWarpSize;
    for (const ByteRun& run : runs_of(trace_, block, copy, end))
      note(run.offset, int(run.bytes), {detail + 1, thread, end == End::to, copy.event});
  }
}

void Owners::note(int64_t offset, int bytes, Cell cell) {
  for (uint64_t element = offset / element_bytes_;
       offset >= 0 && element < count_ && int64_t(element) * element_bytes_ < offset + std::max(bytes, 1); ++element) {
    Cell& known = cells_.as<Cell>()[element];
    if (known.detail == 0 || cell.wrote > known.wrote) known = cell;
    any_ = true;
  }
}

std::optional<Owner> Owners::of(uint64_t element) const {
  if (element >= count_ || cells_.as<Cell>()[element].detail == 0) return std::nullopt;
  const Cell cell = cells_.as<Cell>()[element];
  return Owner{trace_.details[cell.detail - 1].block, int(cell.thread), cell.event, cell.wrote != 0};
}

}  // namespace warploom::analysis
