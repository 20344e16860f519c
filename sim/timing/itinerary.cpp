#include "sim/timing/itinerary.h"

#include <algorithm>

namespace warploom::timing {
namespace {

// For all of a warp's lanes together. Those that there is no room for are left out.
constexpr size_t kMostStretchesKept = 1 << 27;

}  // namespace

Navigator::Navigator(const Kernel& kernel, const Polls& polls)
    : flow_(kernel.flow),
      polls_(polls),
      roads_(kernel),
      pathfinder_(roads_),
      convoy_(kernel, roads_.graph, polls_),
      audit_(kernel, roads_) {}

// Sets of lanes that cannot have gone different ways.
std::vector<LaneMask> Navigator::companies_in(std::span<const Visit> visits) const {
  std::vector<LaneMask> companies{visits.empty() ? kAllLanes : visits.front().lanes};
  LaneMask last = companies.front();
  for (const Visit& visit : visits) {
    if (visit.lanes == last || (!visit.is_detour() && !roads_.tells(visit.segment))) continue;
    last = visit.lanes;
    for (size_t i = 0, count = companies.size(); i < count && count < kWarpSize; ++i) {
      const LaneMask inside = companies[i] & visit.lanes;
      if (inside != 0 && inside != companies[i]) companies.push_back(std::exchange(companies[i], inside) & ~inside);
    }
  }
  return companies;
}

// Whether lanes that had left a waiting loop went on, while others were still in it.
bool Navigator::lanes_queue(std::span<const Visit> visits) const {
  LaneMask waited = 0;
  LaneMask went_on = 0;
  for (const Visit& visit : visits) {
    if (visit.is_detour()) continue;
    if (!polls_.is_in_waiting_loop(visit.segment)) {
      went_on |= visit.lanes & waited;
      continue;
    }
    if (went_on != 0 && (visit.lanes & waited & ~went_on) != 0) return true;
    waited = (waited & ~went_on) | visit.lanes;
    went_on = 0;
  }
  return false;
}

Convoy::Way Navigator::way_of(int lane, std::span<const Visit> visits, std::optional<int>& lost_at) {
  std::vector<uint32_t> counts(flow_.segments.size());
  std::vector<Detour> detours;
  segments_.clear();
  for (const Visit& visit : visits) {
    if (!has_lane(visit.lanes, lane)) continue;
    if (visit.is_detour()) {
      detours.push_back({visit.instruction(), counts[flow_.segment_of[visit.instruction()]] - 1, visit.is_extreme()});
      continue;
    }
    ++counts[visit.segment];
    if (roads_.tells(visit.segment)) segments_.push_back(visit.segment);
  }
  Convoy::Way way = pathfinder_.way_of(segments_);
  if (!lost_at) lost_at = audit_.misfit(counts, way);
  if (!detours.empty()) roads_.subroutines.add(detours, way);
  return way;
}

Itinerary Navigator::follow(std::span<const Visit> visits) {
  std::vector<Convoy::Way> ways;
  std::optional<int> lost_at;
  for (const LaneMask company : companies_in(visits)) {
    if (!ways.empty() && !segments_.empty() && ways.size() * ways.back().size() > kMostStretchesKept) {
      lost_at = flow_.segments[segments_[segments_.size() / 2]].first;
      break;
    }
    Convoy::Way way = way_of(first_lane(company), visits, lost_at);
    if (std::ranges::find(ways, way) == ways.end()) ways.push_back(std::move(way));
  }
  Itinerary itinerary = convoy_.drive(ways, ways.size() > 1 && !polls_.empty() && lanes_queue(visits));
  itinerary.lost_at = lost_at;
  return itinerary;
}

}  // namespace warploom::timing
