// What the views ask about a run. Each answer is worked out once.
#include "app/workspace/explorer.h"
#include "sim/ptx/roles.h"

namespace warploom::app {
namespace {

template <typename Map, typename Make>
const typename Map::mapped_type& remembered(Map& map, const typename Map::key_type& key, Make make) {
  const auto known = map.find(key);
  return known != map.end() ? known->second : map.emplace(key, make()).first->second;
}

}  // namespace

const analysis::Story& Explorer::story(const Side& side) {
  return remembered(stories_, {&side, selection_.block, selection_.warp}, [&] {
    const WarpDetail* warp = warp_in(side);
    return warp == nullptr
               ? analysis::Story()
               : analysis::tell_story(*side.kernel(), *warp, side.trace.shape.lanes_of_warp(selection_.warp));
  });
}

const analysis::LaneComparison& Explorer::comparison_of_warp() {
  return remembered(warp_comparisons_, {nullptr, selection_.block, selection_.warp}, [&] {
    const Kernel* kernel = threads_->common_kernel();
    if (kernel == nullptr) return analysis::LaneComparison();
    return analysis::compare_warp(*kernel, threads_->simulated->trace, threads_->measured->trace, selection_.block,
                                  selection_.warp);
  });
}

const std::optional<analysis::Comparison>& Explorer::comparison() {
  if (!comparison_) comparison_.emplace((threads_ != nullptr ? *threads_ : run_->main).comparison());
  return *comparison_;
}

const analysis::Owners& Explorer::owners(const Side& side, const std::string& buffer) {
  return owners_.try_emplace({&side, buffer}, side.kernel(), side.trace, buffer).first->second;
}

const std::vector<LineFigures>& Explorer::lines() {
  if (!lines_)
    lines_ = simulated() != nullptr ? figures_by_line(*simulated(), *run_->scenario) : std::vector<LineFigures>();
  return *lines_;
}

std::optional<LaneMask> Explorer::working_lanes(const Side& side, uint64_t block, int warp) {
  const WarpDetail* detail = side.trace.detail_of(block, warp);
  if (detail == nullptr) return std::nullopt;
  return remembered(working_, {&side, block, warp}, [&] {
    return analysis::working_lanes(*side.kernel(), *detail, side.trace.shape.lanes_of_warp(warp));
  });
}

const std::set<uint64_t>& Explorer::elements_of_tile(const std::string& buffer) {
  return remembered(tile_elements_, buffer, [&] {
    std::set<uint64_t> elements;
    if (tile_event() == nullptr) return elements;
    const int region = analysis::region_named(tiles()->trace, buffer);
    // Arithmetic works on the tiles that were loaded last, which is how a product marches along K.
    const int first = tile_event()->places.empty() ? 0 : selection_.tile_event;
    for (int i = selection_.tile_event; region != Place::kUnknown && i >= first && elements.empty(); --i) {
      for (const Place& place : tile_block()->tile_events[i].places) {
        if (place.region == region) elements.insert(place.offset / tiles()->trace.regions[region].element_bytes);
      }
    }
    return elements;
  });
}

LaneMask Explorer::lanes_on_tile(uint64_t block, int warp) {
  return remembered(on_tile_, {nullptr, block, warp}, [&] {
    LaneMask lanes = 0;
    const WarpDetail* detail = simulated()->trace.detail_of(block, warp);
    if (detail == nullptr) return lanes;
    for (const Lanes<Place>& places : detail->places) {
      for (const int lane : LanesOf(~lanes)) {
        if (places[lane].region == Place::kUnknown) continue;
        const Region& region = simulated()->trace.regions[places[lane].region];
        if (region.space == ptx::Space::global &&
            elements_of_tile(region.name).contains(places[lane].offset / region.element_bytes))
          lanes |= lane_bit(lane);
      }
    }
    return lanes;
  });
}

std::set<uint64_t> Explorer::elements_of_access(const Side& side, const std::string& buffer) const {
  std::set<uint64_t> elements;
  const WarpDetail* warp = warp_in(side);
  const int access = warp != nullptr ? analysis::nearest_access(*warp, event_in(side)) : -1;
  const int region = analysis::region_named(side.trace, buffer);
  if (access < 0 || region == Place::kUnknown) return elements;
  const Event& event = warp->events[access];
  const int bytes =
      std::max(ptx::memory_use_of(side.kernel()->instruction(event.instruction)).value_or(ptx::MemoryUse{}).bytes, 1);
  const int size = side.trace.regions[region].element_bytes;
  for (const Place& place : warp->places[event.places]) {
    for (int at = 0; place.region == region && at < bytes; at += size) elements.insert((place.offset + at) / size);
  }
  return elements;
}

}  // namespace warploom::app
