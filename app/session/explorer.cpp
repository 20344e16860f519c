// Moving about in a run.
#include "app/session/explorer.h"

#include <algorithm>

#include "app/debug/tiles.h"

namespace warploom::app {

Explorer::Explorer(std::shared_ptr<const Run> run, bool shows_beneath, const Selection& wanted)
    : run_(std::move(run)), threads_(&run_->main), selection_(wanted), findings_(run_->findings()) {
  if (run_->tiles() == threads_ || (shows_beneath && run_->beneath))
    threads_ = run_->beneath ? &*run_->beneath : nullptr;
  if (wanted.is_from_tile || threads_ == nullptr || (run_->tiles() == &run_->main && wanted.line == 0)) {
    select_tile(wanted.tile_block, wanted.tile_event);
  } else {
    select_warp(wanted.block, wanted.warp);
  }
}

const WarpDetail* Explorer::warp_in(const Side& side) const {
  const WarpDetail* warp = side.trace.detail_of(selection_.block, selection_.warp);
  return warp != nullptr && !warp->events.empty() ? warp : nullptr;
}

const BlockDetail* Explorer::tile_block() const {
  return tiles() != nullptr ? tiles()->trace.detail_of(selection_.tile_block) : nullptr;
}

const TileEvent* Explorer::tile_event() const {
  const BlockDetail* block = tile_block();
  return block != nullptr && size_t(selection_.tile_event) < block->tile_events.size()
             ? &block->tile_events[selection_.tile_event]
             : nullptr;
}

int Explorer::event_in(const Side& side) const {
  const WarpDetail* ours = warp_in(*simulated());
  const WarpDetail* theirs = warp_in(side);
  if (ours == nullptr || theirs == nullptr) return -1;
  if (ours == theirs) return selection_.event;
  if (threads_->common_kernel() != nullptr) return analysis::matching_event(*ours, selection_.event, *theirs);
  const auto on_line = std::ranges::find(theirs->events, selection_.line, [&](const Event& it) {
    return side.kernel()->instruction(it.instruction).source.line;
  });
  return on_line == theirs->events.end() ? -1 : int(on_line - theirs->events.begin());
}

void Explorer::move_to(int event) {
  const WarpDetail* warp = warp_in(*simulated());
  if (warp == nullptr) return;
  selection_.event = std::clamp(event, 0, int(warp->events.size()) - 1);
  selection_.line = simulated()->kernel()->instruction(warp->events[selection_.event].instruction).source.line;
  selection_.cycle = warp->events[selection_.event].cycle;
}

// The warp keeps to the selected line, if it gets there.
void Explorer::select_warp(uint64_t block, int warp) {
  if (simulated() == nullptr) return;
  const LaunchShape& shape = simulated()->trace.shape;
  selection_.block = std::min(block, shape.grid.volume() - 1);
  selection_.warp = std::clamp(warp, 0, shape.warps_per_block() - 1);
  const WarpDetail* detail = warp_in(*simulated());
  if (detail == nullptr) return;
  const int line = selection_.line;
  move_to(selection_.event);
  if (selection_.line != line)
    select_line(line != 0 ? line : (move_to(analysis::nearest_access(*detail, 0)), selection_.line));
  follow_with_tile();
}

void Explorer::select_event(const Side& side, int event) {
  const WarpDetail* ours = warp_in(*simulated());
  if (ours == nullptr || warp_in(side) == nullptr) return;
  if (&side != simulated()) event = analysis::matching_event(*warp_in(side), event, *ours);
  if (event >= 0) move_to(event);
  follow_with_tile();
}

void Explorer::select_event(const WarpEvent& of_block) {
  selection_.warp = of_block.warp;
  select_event(*simulated(), of_block.event);
}

// Of the line's rows in the warp's story, an access is the most telling.
void Explorer::select_line(int line) {
  if (simulated() != nullptr && warp_in(*simulated()) != nullptr) {
    const std::vector<Event>& events = warp_in(*simulated())->events;
    const std::vector<analysis::StoryRow>& rows = story(*simulated()).rows;
    const auto best = std::ranges::min_element(rows, {}, [&](const analysis::StoryRow& row) {
      return std::tuple(row.line != line, events[row.event].places == Event::kNone, row.action.empty());
    });
    if (best != rows.end() && best->line == line) move_to(best->event);
    follow_with_tile();
  }
  selection_.line = line;
}

void Explorer::select_round(int line, int round) {
  if (simulated() == nullptr || warp_in(*simulated()) == nullptr) return;
  if (const std::optional<int> event = analysis::find_round(story(*simulated()), *warp_in(*simulated()), line, round))
    select_event(*simulated(), *event);
}

void Explorer::select_cycle(double cycle) {
  if (const WarpDetail* warp = simulated() != nullptr ? warp_in(*simulated()) : nullptr) {
    move_to(int(std::ranges::upper_bound(warp->events, cycle, {}, &Event::cycle) - warp->events.begin()) - 1);
    follow_with_tile();
  }
  selection_.cycle = std::max(cycle, 0.0);
}

void Explorer::select_finding(const Finding& finding) {
  if (finding.block && !finding.thread) {
    select_tile(*finding.block, 0);
    return select_tile_line(finding.line);
  }
  selection_.line = finding.line;
  if (finding.block) select_warp(*finding.block, *finding.thread / kWarpSize);
  select_line(finding.line);
  const WarpDetail* warp = simulated() != nullptr ? warp_in(*simulated()) : nullptr;
  if (warp == nullptr || !finding.instruction || !finding.thread) return;
  const int lane = *finding.thread % kWarpSize;
  const auto culprit = std::ranges::find_if(warp->events, [&](const Event& it) {
    if (it.instruction != *finding.instruction || !has_lane(it.active, lane)) return false;
    const Place place = it.places == Event::kNone ? Place() : warp->places[it.places][lane];
    return !finding.index || place.region == Place::kUnknown ||
           place.offset / simulated()->trace.regions[place.region].element_bytes == *finding.index;
  });
  if (culprit != warp->events.end()) move_to(int(culprit - warp->events.begin()));
}

void Explorer::select_element(const std::string& buffer, uint64_t element) {
  const auto owner = simulated() != nullptr ? owners(*simulated(), buffer).of(element) : std::nullopt;
  if (!owner) return;
  selection_.block = owner->block;
  selection_.warp = owner->thread / kWarpSize;
  move_to(owner->event);
  follow_with_tile();
}

void Explorer::move_tile_to(uint64_t block, int event) {
  if (block != selection_.tile_block || event != selection_.tile_event) {
    on_tile_.clear();
    tile_elements_.clear();
  }
  selection_.tile_block = block;
  selection_.tile_event = event;
}

void Explorer::follow_with_tile() {
  selection_.is_from_tile = false;
  const WarpDetail* warp = warp_in(*simulated());
  const int access = warp != nullptr && tiles() != nullptr ? analysis::nearest_access(*warp, selection_.event) : -1;
  if (access < 0) return;
  const Event& event = warp->events[access];
  const Place place = warp->places[event.places][first_lane(event.executed) % kWarpSize];
  if (place.region == Place::kUnknown) return;
  const Region& region = simulated()->trace.regions[place.region];
  if (const auto owner = owners(*tiles(), region.name).of(place.offset / region.element_bytes))
    move_tile_to(owner->block, owner->event);
}

void Explorer::select_tile(uint64_t block, int event) {
  if (tiles() == nullptr) return select_warp(selection_.block, selection_.warp);
  block = std::min(block, tiles()->trace.shape.grid.volume() - 1);
  const BlockDetail* detail = tiles()->trace.detail_of(block);
  if (detail != nullptr) event = std::clamp(event, 0, std::max(int(detail->tile_events.size()) - 1, 0));
  if (detail != nullptr && size_t(event) < detail->tile_events.size()) {
    const std::vector<Place>& places = detail->tile_events[event].places;
    const auto live = std::ranges::find_if(places, [](const Place& it) { return it.region != Place::kUnknown; });
    if (live != places.end())
      select_element(tiles()->trace.regions[live->region].name,
                     live->offset / tiles()->trace.regions[live->region].element_bytes);
  }
  // The threads beneath a tile block are that block's, whichever was the first to touch the element.
  if (run_->beneath && threads() == &*run_->beneath && selection_.block != block) select_warp(block, 0);
  move_tile_to(block, event);
  selection_.is_from_tile = true;
}

void Explorer::select_tile_line(int line, int round) {
  if (tile_block() == nullptr) return;
  const std::vector<TileEvent>& events = tile_block()->tile_events;
  auto found = std::ranges::find(events, line, &TileEvent::line);
  for (const debug::TilePass& pass : debug::passes_in(events)) {
    if (pass.line == line && --round == 0) found = events.begin() + pass.first;
  }
  // A line's load or store says more than the arithmetic that leads up to it.
  while (events.end() - found > 1 && found[1].line == line && found->places.empty()) ++found;
  if (found != events.end()) select_tile(selection_.tile_block, int(found - events.begin()));
}

void Explorer::step_instructions(int count) {
  if (selection_.is_from_tile) return select_tile(selection_.tile_block, selection_.tile_event + count);
  if (simulated() != nullptr) select_event(*simulated(), std::max(selection_.event + count, 0));
}

void Explorer::step_lines(int count) {
  if (selection_.is_from_tile || simulated() == nullptr) return step_instructions(count);
  const analysis::Story& told = story(*simulated());
  if (told.rows.empty()) return;
  select_event(
      *simulated(),
      told.rows[std::clamp<int64_t>(int64_t(told.row_of(selection_.event)) + count, 0, int64_t(told.rows.size()) - 1)]
          .event);
}

}  // namespace warploom::app
