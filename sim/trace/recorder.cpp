#include "sim/trace/recorder.h"

namespace warploom {
namespace {

constexpr uint64_t kCellsForEachEvent = 8;
constexpr uint64_t kCellsInATileEvent = 32;  // what one costs besides its values

void record_values(const Registers& registers, WarpDetail& warp, Event& event) {
  const size_t results = registers.results_of(event.instruction);
  if (results == 0 || event.executed == 0) return;
  if (event.values == Event::kNone) {
    event.values = int(warp.values.size());
    warp.values.resize(event.values + results);
  }
  for (size_t i = 0; i < results; ++i) {
    const LaneValues values = registers.result(event.instruction, i);
    for (const int lane : LanesOf(event.executed)) warp.values[event.values + i][lane] = values[lane];
  }
}

}  // namespace

void Recorder::block_starts(uint64_t block, size_t seat, Attention attention) {
  block_.take(seat);
  const auto room = rooms_.find(block);
  if (room == rooms_.end()) return;
  *block_ = {attention, &(details_[block] = {.block = block, .warps = std::vector<WarpDetail>(warps_per_block_)})};
  block_->events_left.fill(room->second / warps_per_block_);
  attention.listen(Topic::segments);
  attention.listen(Topic::accesses);
  for (int warp = 0; warp < warps_per_block_; ++warp) attention.follow(warp);
}

void Recorder::segment_starts(int warp, int segment, LaneMask /*lanes*/) {
  const uint64_t length = flow_.segments[segment].end - flow_.segments[segment].first;
  if (block_->events_left[warp] >= length) {
    block_->events_left[warp] -= length;
    return;
  }
  block_->detail->complete = false;
  block_->full_warps |= lane_bit(warp);
  block_->attention.follow(warp, false);
  if (block_->full_warps != lanes_below(warps_per_block_)) return;
  block_->attention.listen(Topic::segments, false);
  block_->attention.listen(Topic::accesses, false);
}

void Recorder::before(const Execution& execution) {
  block_->detail->warps[execution.warp].events.push_back({execution.instruction, execution.active, execution.executed});
}

void Recorder::after(const Execution& execution) {
  WarpDetail& warp = block_->detail->warps[execution.warp];
  record_values(execution.registers, warp, warp.events.back());
}

void Recorder::wait_ends(const Execution& execution) {
  WarpDetail& warp = block_->detail->warps[execution.warp];
  LaneMask rest = execution.active;
  for (auto event = warp.events.rbegin(); rest != 0 && event != warp.events.rend(); ++event) {
    if ((event->active & rest) != 0 && event->instruction == execution.instruction)
      record_values(execution.registers, warp, *event);
    rest &= ~event->active;
  }
}

Lanes<Place>* Recorder::places_of(int warp_number) {
  if (has_lane(block_->full_warps, warp_number)) return nullptr;
  WarpDetail& warp = block_->detail->warps[warp_number];
  Event& event = warp.events.back();
  if (event.places == Event::kNone) {
    event.places = int(warp.places.size());
    warp.places.emplace_back();
  }
  return &warp.places[event.places];
}

// An instruction that makes several requests shows the first.
void Recorder::accesses(const Access& access) {
  Lanes<Place>* places = places_of(access.warp);
  for (const int lane : LanesOf(places == nullptr ? 0 : access.lanes)) {
    if ((*places)[lane].region == Place::kUnknown) (*places)[lane] = {access.offset(lane), access.area.region};
  }
}

void Recorder::strays(int warp, int lane, Place place) {
  Lanes<Place>* places = places_of(warp);
  if (places != nullptr && (*places)[lane].region == Place::kUnknown) (*places)[lane] = place;
}

void Recorder::fill(Trace& trace) {
  for (auto& [block, detail] : details_) trace.details.push_back(std::move(detail));
}

void TileRecorder::block_starts(uint64_t block, size_t /*seat*/, Attention attention) {
  if (!rooms_.contains(block)) return;
  details_.emplace_back(block);
  cells_left_ = rooms_.at(block) * kCellsForEachEvent;
  attention_ = attention;
  attention.listen(Topic::tile_values);
}

void TileRecorder::gives_tile(const TileValues& tile) {
  if (cells_left_ < tile.cells + kCellsInATileEvent) {
    details_.back().complete = false;
    return attention_.listen(Topic::tile_values, false);
  }
  cells_left_ -= tile.cells + kCellsInATileEvent;
  TileEvent& event = details_.back().tile_events.emplace_back(tile.kind, std::string(tile.operation), tile.line);
  event.shape.assign(tile.shape.begin(), tile.shape.end());
  event.array_shape.assign(tile.array_shape.begin(), tile.array_shape.end());
  event.values.reserve(tile.cells);
  for (size_t cell = 0; cell < tile.cells; ++cell) event.values.push_back(tile.value_of(cell));
  for (const uint64_t address : tile.addresses) {
    const Allocation* near = device_.near(address);
    event.places.push_back(near == nullptr ? Place() : Place{int64_t(address - near->address), near->index});
  }
}

}  // namespace warploom
