#include "sim/timing/itinerary.h"

#include <algorithm>

namespace warploom::timing {
namespace {

// Sets of lanes that made every visit together.
std::vector<LaneMask> companies_in(std::span<const Visit> visits) {
  std::vector<LaneMask> companies{visits.empty() ? kAllLanes : visits.front().lanes};
  LaneMask last = companies.front();
  for (const Visit& visit : visits) {
    if (std::exchange(last, visit.lanes) == visit.lanes) continue;
    for (size_t i = 0, count = companies.size(); i < count; ++i) {
      const LaneMask inside = companies[i] & visit.lanes;
      if (inside != 0 && inside != companies[i]) companies.push_back(std::exchange(companies[i], inside) & ~inside);
    }
  }
  return companies;
}

}  // namespace

Navigator::Navigator(const Kernel& kernel)
    : roads_(kernel), pathfinder_(roads_), convoy_(kernel.code, roads_.graph), audit_(kernel, roads_) {}

Itinerary Navigator::follow(std::span<const Visit> visits) {
  std::vector<Convoy::Way> ways;
  std::vector<int32_t> segments;
  std::optional<int> lost_at;
  for (const LaneMask company : companies_in(visits)) {
    std::vector<uint32_t> counts(roads_.landmarks.size());
    segments.clear();
    for (const auto& [segment, lanes] : visits) {
      if ((lanes & company) == 0) continue;
      ++counts[segment];
      if (roads_.tells(segment)) segments.push_back(segment);
    }
    Convoy::Way way = pathfinder_.way_of(segments);
    if (!lost_at) lost_at = audit_.misfit(counts, way);
    if (std::ranges::find(ways, way) == ways.end()) ways.push_back(std::move(way));
  }
  Itinerary itinerary = convoy_.drive(ways);
  itinerary.lost_at = lost_at;
  return itinerary;
}

}  // namespace warploom::timing
