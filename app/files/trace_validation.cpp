#include "app/files/trace_validation.h"

#include <algorithm>
#include <ranges>

#include "app/scenario/profiles.h"
#include "sim/core/error.h"
#include "sim/device/occupancy.h"

namespace warploom::app {
namespace {

bool is_index_or_none(int64_t index, size_t size) { return index == -1 || is_index(index, size); }

void validate_region(const Region& region) {
  const bool has_rows = std::ranges::all_of(region.shape | std::views::drop(1), [](int64_t size) { return size > 0; });
  require_sense(region.element_bytes > 0 && region.space <= ptx::Space::param && has_rows, "trace.its_buffers"_id);
}

void validate_places(std::span<const Place> places, const Trace& trace) {
  require_sense(
      std::ranges::all_of(places, [&](const Place& it) { return is_index_or_none(it.region, trace.regions.size()); }),
      "trace.its_addresses"_id);
}

void validate_warp(const WarpDetail& warp, const Trace& trace, const Kernel& kernel) {
  const std::vector<int>& segments = kernel.flow.segment_of;
  for (const Event& event : warp.events) {
    require_sense(is_index(event.instruction, segments.size()) && segments[event.instruction] >= 0 &&
                      is_index_or_none(event.places, warp.places.size()) &&
                      is_index_or_none(event.values, warp.values.size()),
                  "trace.its_events"_id);
  }
  for (const PeerAccess& it : warp.peers)
    require_sense(is_index(it.event, warp.events.size()) && std::ranges::max(it.ranks) < trace.shape.cluster_size(),
                  "trace.its_events"_id);
  for (const Lanes<Place>& places : warp.places) validate_places(places, trace);
  for (const Span& span : warp.spans) {
    require_sense(is_index(span.instruction, segments.size()) && int(span.stall) < kStallCount &&
                      int(span.awaited) < kAwaitedCount,
                  "trace.its_spans"_id);
  }
}

void validate_tile_event(const TileEvent& event, const Trace& trace) {
  double cells = 1;
  for (const int64_t size : event.shape) cells *= double(std::max<int64_t>(size, 0));
  require_sense(cells > 0 && cells == double(event.values.size()) &&
                    (event.places.empty() || event.places.size() == event.values.size()) &&
                    event.kind <= TileEvent::Kind::atomic,
                "trace.its_tiles"_id);
  validate_places(event.places, trace);
}

void validate_asynchrony(const BlockDetail& block, const Trace& trace) {
  const auto is_event = [&](int warp, int event) {
    return is_index(warp, block.warps.size()) && is_index(event, block.warps[warp].events.size());
  };
  for (const TensorMap& map : block.maps) require_sense(map.problem().empty(), "trace.its_events"_id);
  for (const AsyncEvent& it : block.operations) {
    require_sense(is_event(it.warp, it.event) && it.kind <= AsyncKind::matrix && it.rank < trace.shape.cluster_size() &&
                      is_index_or_none(it.map, block.maps.size()) &&
                      (it.waiting_warp == Event::kNone || is_event(it.waiting_warp, it.waiting_event)),
                  "trace.its_events"_id);
    validate_places(std::array{it.from, it.to, it.barrier}, trace);
  }
  for (const SignalEvent& it : block.signals) {
    require_sense(is_event(it.warp, it.event) && it.kind <= SignalKind::wait && it.rank < trace.shape.cluster_size(),
                  "trace.its_events"_id);
    validate_places(std::array{it.barrier}, trace);
  }
}

}  // namespace

void require_sense(bool holds, MessageId part) {
  if (!holds) refuse("trace.nonsense"_id, {{"part", part}});
}

void validate(const Side& side) {
  const Trace& trace = side.trace;
  require_sense(side.code != nullptr, "trace.its_launches"_id);
  require_valid(trace.shape);
  const size_t instructions = side.kernel() != nullptr ? side.kernel()->module->instructions.size() : 0;
  const bool needs_totals = trace.origin == Trace::Origin::simulated;
  require_sense(trace.totals.size() == instructions || (trace.totals.empty() && !needs_totals), "trace.its_totals"_id);
  require_sense(!trace.timing || (trace.timing->stalls.size() == instructions && trace.cycles && trace.microseconds),
                "trace.its_stalls"_id);
  require_sense(trace.masked.empty() || trace.masked.size() == instructions, "trace.its_totals"_id);
  require_sense(!trace.measured || (trace.cycles && trace.microseconds), "trace.its_times"_id);
  require_sense(!trace.occupancy || trace.occupancy->limiter <= Occupancy::Limiter::barriers, "trace.its_limits"_id);
  require_sense(trace.warp_runs.size() % trace.shape.warps_per_block() == 0, "trace.its_warps"_id);
  std::ranges::for_each(trace.regions, validate_region);
  for (const Finding& finding : trace.findings) {
    require_sense(
        finding.severity <= Severity::note && (!finding.instruction || is_index(*finding.instruction, instructions)),
        "trace.its_findings"_id);
  }
  require_sense(std::ranges::is_sorted(trace.details, {}, &BlockDetail::block), "trace.its_blocks"_id);
  for (const BlockDetail& block : trace.details) {
    require_sense(block.block < trace.shape.grid.volume() &&
                      block.warps.size() == size_t(instructions > 0 ? trace.shape.warps_per_block() : 0),
                  "trace.its_blocks"_id);
    for (const WarpDetail& warp : block.warps) validate_warp(warp, trace, *side.kernel());
    for (const TileEvent& event : block.tile_events) validate_tile_event(event, trace);
    validate_asynchrony(block, trace);
  }
}

void validate(const Run& run) {
  require_sound(run.gpu);
  for (const Sides* sides : {&run.main, run.twin ? &*run.twin : nullptr, run.beneath ? &*run.beneath : nullptr}) {
    if (sides == nullptr) continue;
    require_sense(sides->simulated || sides->measured, "trace.its_launches"_id);
    require_sense(!sides->simulated || sides->simulated->trace.origin == Trace::Origin::simulated,
                  "trace.its_launches"_id);
    require_sense(
        !sides->simulated || !sides->measured || sides->simulated->trace.shape == sides->measured->trace.shape,
        "trace.its_launches"_id);
    require_sense(std::ranges::all_of(sides->arrays, [](const Sides::Array& it) { return it.element <= Element::f64; }),
                  "trace.its_buffers"_id);
  }
}

}  // namespace warploom::app
