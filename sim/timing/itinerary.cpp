#include "sim/timing/itinerary.h"

#include <algorithm>

namespace warploom::timing {
namespace {

using Entry = Leg::Entry;
using Ways = sass::Graph::Ways;

}  // namespace

Navigator::Navigator(const Kernel& kernel)
    : flow_(kernel.flow),
      graph_(kernel.code),
      copies_(find_copies(kernel, graph_)),
      holdings_(graph_.stretches.size()) {
  for (int segment = 0; segment < int(copies_.size()); ++segment) {
    for (const Copy& copy : copies_[segment]) holdings_[copy.stretch].emplace_back(segment, copy.count);
  }
}

// Looks only as far ahead as any unrolling goes.
int Navigator::visits_left_in_loop(std::span<const int32_t> visits) const {
  const int segment = visits.front();
  const int loop = flow_.nest.loop_of[segment];
  const int enough = std::ranges::max(copies_[segment], {}, &Copy::per_turn).per_turn;
  if (loop == LoopNest::kNone || enough == 1) return 1;
  int left = 0;
  for (size_t i = 0; i < visits.size() && left < enough && flow_.nest.contains(loop, visits[i]); ++i)
    left += visits[i] == segment;
  return left;
}

// Finishes the turn of an unrolled loop that has begun. Otherwise takes the most unrolled copy that
// there are enough turns left for, as the machine's own tests would.
int Navigator::choose_copy(std::span<const int32_t> visits, bool is_switch) const {
  const std::vector<Copy>& copies = copies_[visits.front()];
  if (copies.size() == 1) return copies.front().stretch;
  const Ways& ways = graph_.ways_from(at_);
  const LoopNest& nest = graph_.nest;
  const int left = visits_left_in_loop(visits);
  const auto drawback = [&](const Copy& copy) {
    const int loop = nest.loop_of[copy.stretch];
    const bool is_ahead = nest.rank[copy.stretch] > nest.rank[at_];
    const bool in_this_turn = loop != LoopNest::kNone && nest.contains(loop, at_) && is_ahead;
    const bool too_long = copy.per_turn > left;
    return std::tuple(!in_this_turn, !is_switch && ways.length[copy.stretch] == Ways::kNoWay, too_long,
                      too_long ? copy.per_turn : -copy.per_turn, ways.length[copy.stretch]);
  };
  return std::ranges::min(copies, {}, drawback).stretch;
}

void Navigator::enter(int stretch, Entry entry) {
  const sass::Stretch& code = graph_.stretches[stretch];
  if (entry == Entry::falls_in && !legs_.empty()) {
    legs_.back().end = code.end;
  } else {
    legs_.push_back({code.first, code.end, entry});
  }
  for (const auto& [segment, count] : holdings_[stretch]) credit_[segment] = count;
  at_ = stretch;
}

void Navigator::travel_to(int stretch) {
  const int from = at_;
  const Ways& ways = graph_.ways_from(from);
  if (ways.length[stretch] == Ways::kNoWay) return enter(stretch, Entry::jumps);  // a call, a return or a branch table
  if (const int before = ways.previous[stretch]; before != from) travel_to(before);
  enter(stretch, stretch == at_ + 1 ? Entry::falls_in : Entry::jumps);
}

void Navigator::leave() {
  if (graph_.stretches[at_].can_exit) return;
  const Ways& ways = graph_.ways_from(at_);
  int nearest = -1;
  for (int i = 0; i < int(graph_.stretches.size()); ++i) {
    if (!graph_.stretches[i].can_exit || ways.length[i] == Ways::kNoWay) continue;
    if (nearest < 0 || ways.length[i] < ways.length[nearest]) nearest = i;
  }
  if (nearest >= 0) travel_to(nearest);
}

Itinerary Navigator::follow(std::span<const Visit> all) {
  std::vector<int32_t> segments;
  for (const Visit& visit : all) segments.push_back(visit.segment);
  const std::span<const int32_t> visits = segments;
  legs_.clear();
  credit_.assign(copies_.size(), 0);
  enter(0, Entry::falls_in);
  bool is_switch = false;
  for (size_t i = 0; i < visits.size(); ++i) {
    const int segment = visits[i];
    // Where the last segment does not lead to this one, other lanes of the warp have taken over.
    is_switch |= i > 0 && std::ranges::count(flow_.successors[visits[i - 1]], segment) == 0;
    if (copies_[segment].empty()) continue;
    if (credit_[segment] == 0) {
      const int stretch = choose_copy(visits.subspan(i), is_switch);
      is_switch ? enter(stretch, Entry::switches_path) : travel_to(stretch);
    }
    --credit_[segment];
    is_switch = false;
  }
  leave();
  return legs_;
}

}  // namespace warploom::timing
