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
  block_->rank = int(seat % cluster_size_);
  attention.listen(Topic::asynchrony);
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
  if (places == nullptr) return;
  WarpDetail& warp = block_->detail->warps[access.warp];
  // A cp.async's places in shared memory come after those in global memory.
  if (access.site->is_asynchronous) {
    warp.places.resize(warp.events.back().places + 2);
    places = &warp.places.back();
  }
  for (const int lane : LanesOf(access.lanes)) {
    if ((*places)[lane].region == Place::kUnknown) (*places)[lane] = {access.offset(lane), access.area.region};
  }
  if (access.area.peer == Area::kOwn) return;
  const int event = int(warp.events.size()) - 1;
  if (warp.peers.empty() || warp.peers.back().event != event) warp.peers.push_back({event});
  warp.peers.back().lanes |= access.lanes;
  for (const int lane : LanesOf(access.lanes)) warp.peers.back().ranks[lane] = access.area.peer;
}

void Recorder::strays(int warp, int lane, Place place) {
  Lanes<Place>* places = places_of(warp);
  if (places != nullptr && (*places)[lane].region == Place::kUnknown) (*places)[lane] = place;
}

std::optional<int> Recorder::event_of(int warp, LaneMask lanes) const {
  const std::vector<Event>& events = block_->detail->warps[warp].events;
  for (int event = int(events.size()) - 1; event >= 0 && !has_lane(block_->full_warps, warp); --event) {
    if ((events[event].active & lanes) != 0) return event;
  }
  return std::nullopt;
}

void Recorder::starts(const AsyncOperation& operation) {
  const std::optional<int> at = event_of(operation.warp, operation.lanes);
  if (!at) return;
  BlockDetail& detail = *block_->detail;
  AsyncEvent event{operation.warp, *at, operation.kind, operation.reduces, uint16_t(block_->rank), operation.bytes};
  const auto place_of = [&](std::span<const Piece> pieces) {
    if (pieces.empty()) return Place();
    const Area& area = pieces.front().area;
    if (area.peer != Area::kOwn) event.rank = area.peer;
    if (operation.map != nullptr && area.space == ptx::Space::global)
      return Place{int64_t(operation.map->address - area.address), area.region};
    const auto first = std::ranges::find_if_not(pieces.front().runs, &Extent::empty);
    return first == pieces.front().runs.end() ? Place() : Place{int64_t(first->first), area.region};
  };
  event.from = place_of(operation.reads);
  event.to = place_of(operation.writes);
  if (operation.barrier) event.barrier = operation.barrier->place;
  if (operation.map != nullptr) {
    TensorMap map = *operation.map;
    map.address = 0;
    event.map = int(std::ranges::find(detail.maps, map) - detail.maps.begin());
    if (size_t(event.map) == detail.maps.size()) detail.maps.push_back(map);
    event.corner = operation.corner;
    event.shared_address = operation.shared_address;
  }
  const int number = operation.queue ? block_->commits[operation.warp][size_t(*operation.queue)] : operation.phase;
  if (event.rank == block_->rank)
    block_->open.push_back({detail.operations.size(), operation.queue, operation.barrier, number});
  detail.operations.push_back(event);
}

template <typename IsComplete>
void Recorder::close(int warp, LaneMask lanes, IsComplete is_complete) {
  const std::optional<int> at = event_of(warp, lanes);
  if (!at) return;
  std::erase_if(block_->open, [&](const Open& open) {
    AsyncEvent& event = block_->detail->operations[open.index];
    if (!is_complete(open, event)) return false;
    event.waiting_warp = warp;
    event.waiting_event = *at;
    return true;
  });
}

void Recorder::commits(int warp, LaneMask /*lanes*/, Queue queue) { ++block_->commits[warp][size_t(queue)]; }

void Recorder::awaits(const GroupWait& wait) {
  const int complete = block_->commits[wait.warp][size_t(wait.queue)] - wait.groups_left;
  close(wait.warp, wait.lanes, [&](const Open& open, const AsyncEvent& event) {
    return open.queue == wait.queue && event.warp == wait.warp && open.number < complete;
  });
}

void Recorder::signals(const Signal& signal) {
  const std::optional<int> at = signal.lanes == 0 ? std::nullopt : event_of(signal.warp, signal.lanes);
  if (!at) return;
  block_->detail->signals.push_back(
      {signal.warp, *at, signal.barrier.place, signal.phase, signal.kind, 0, uint16_t(signal.barrier.rank)});
  for (Open& open : std::span(block_->open).first(signal.kind == SignalKind::copies_arrive ? block_->open.size() : 0)) {
    AsyncEvent& event = block_->detail->operations[open.index];
    if (open.queue != Queue::copies || event.warp != signal.warp) continue;
    open = {open.index, std::nullopt, signal.barrier, signal.phase};
    event.barrier = signal.barrier.place;
  }
  if (signal.kind != SignalKind::wait) return;
  close(signal.warp, signal.lanes, [&](const Open& open, const AsyncEvent&) {
    return open.barrier == signal.barrier && open.number <= signal.phase;
  });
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
