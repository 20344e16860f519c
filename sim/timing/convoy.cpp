#include "sim/timing/convoy.h"

#include <algorithm>
#include <utility>

#include "sim/sass/kinds.h"

namespace warploom::timing {

Convoy::Convoy(const Kernel& kernel, const sass::Graph& graph, const Polls& polls)
    : graph_(graph), meetings_(graph.stretches.size() + 1) {
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& it = kernel.code.instructions[i];
    const int stretch = graph.stretch_of[i];
    if (plans_rejoining(it)) meetings_[stretch].plans |= 1U << rejoining_of(it);
    if (rejoins(it)) meetings_[stretch + 1].rejoins = rejoining_of(it);
    if (kind_of(it) == sass::Kind::indirect_branch || kind_of(it) == sass::Kind::leave)
      meetings_[stretch].jumps_by_register = true;
    if (syncs_warp(it)) meetings_[stretch + 1].needs_all = true;
    if (kind_of(it) == sass::Kind::barrier) meetings_[stretch].needs_all = true;
    if (const int origin = kernel.lowering.origin[i]; origin >= 0 && touches_memory(kind_of(it)))
      meetings_[stretch].polls |= polls.is_in_waiting_loop(kernel.flow.segment_of[origin]);
  }
}

void Convoy::pass(int stretch, LaneMask ways) {
  const sass::Stretch& code = graph_.stretches[stretch];
  const bool switches = (std::exchange(last_ways_, ways) & ways) == 0;
  if (!itinerary_.empty() && !switches && targets_ == 0 && itinerary_.back().end == code.first) {
    itinerary_.back().end = code.end;
  } else {
    const Leg::Entry entry = switches ? Leg::Entry::switches_path : Leg::Entry::jumps;
    itinerary_.push_back({code.first, code.end, itinerary_.empty() ? Leg::Entry::falls_in : entry, targets_});
  }
  targets_ = meetings_[stretch].jumps_by_register ? 1 : 0;
  itinerary_.instructions += code.length();
  for (const int rejoining : LanesOf(meetings_[stretch].plans)) {
    for (const int way : LanesOf(ways)) frames_[way].back()[rejoining] = ways;
  }
}

// A call saves the rejoinings that are planned, and a return brings them back.
void Convoy::change_frames(int way, int from, int to) {
  const sass::Stretch& left = graph_.stretches[from];
  if (std::ranges::count(left.callees, to) > 0) frames_[way].emplace_back();
  if (left.can_return && std::ranges::count(left.next, to) == 0 && frames_[way].size() > 1) frames_[way].pop_back();
}

// Parks the ways at their next stretches.
void Convoy::move_on(const Party& party) {
  const size_t before = parked_.size();
  const sass::Stretch& left = graph_.stretches[party.stretch];
  const bool may_change_frames = left.can_return || !left.callees.empty();
  for (const int way : LanesOf(party.ways)) {
    if (++steps_[way] == ways_[way].size()) {
      live_ &= ~lane_bit(way);
      continue;
    }
    const int next = ways_[way][steps_[way]];
    if (may_change_frames) change_frames(way, party.stretch, next);
    const auto same = std::ranges::find(parked_.begin() + ptrdiff_t(before), parked_.end(), next, &Party::stretch);
    (same == parked_.end() ? parked_.emplace_back(0, next) : *same).ways |= lane_bit(way);
  }
  if (targets_ > 0) targets_ = uint8_t(parked_.size() - before);
  if (left.branches && parked_.size() > before) itinerary_.divergent_branches += parked_.size() - before - 1;
}

LaneMask Convoy::awaited_by(const Party& party) const {
  const Meeting& meeting = meetings_[party.stretch];
  if (meeting.needs_all) return live_;
  return meeting.rejoins < 0 ? 0 : live_ & ~queueing_ & frames_[first_lane(party.ways)].back()[meeting.rejoins];
}

// The party that is furthest behind goes first. If all wait, those that they wait for have gone another way.
Convoy::Party Convoy::take_next() {
  queueing_ = 0;
  for (const Party& it : parked_) queueing_ |= lanes_queue_ && meetings_[it.stretch].polls ? it.ways : 0;
  for (size_t i = parked_.size(); i-- > 0;) {
    const LaneMask awaited = awaited_by(parked_[i]);
    const auto met = std::find_if(parked_.begin(), parked_.begin() + ptrdiff_t(i), [&](const Party& other) {
      return other.stretch == parked_[i].stretch && (other.ways & awaited) != 0 &&
             depth_of(other) == depth_of(parked_[i]);
    });
    if (met == parked_.begin() + ptrdiff_t(i)) continue;
    met->ways |= parked_[i].ways;
    parked_.erase(parked_.begin() + ptrdiff_t(i));
  }
  const auto next = std::ranges::min_element(parked_, {}, [&](const Party& it) {
    const bool waits = (awaited_by(it) & ~it.ways) != 0;
    return std::tuple(waits, waits && meetings_[it.stretch].needs_all, (it.ways & queueing_) != 0, -depth_of(it),
                      graph_.nest.rank[it.stretch], (it.ways & last_ways_) == 0);
  });
  const Party party = *next;
  parked_.erase(next);
  return party;
}

Itinerary Convoy::drive(std::span<const Way> ways, bool lanes_queue) {
  ways_ = ways;
  lanes_queue_ = lanes_queue;
  steps_ = {};
  targets_ = 0;
  for (size_t way = 0; way < ways.size(); ++way) frames_[way].assign(1, {});
  live_ = last_ways_ = lanes_below(int(ways.size()));
  if (ways.size() == 1) {
    for (const int stretch : ways.front()) pass(stretch, live_);
    return std::exchange(itinerary_, {});
  }
  for (parked_ = {{live_, 0}}; !parked_.empty();) {
    const Party party = take_next();
    pass(party.stretch, party.ways);
    move_on(party);
  }
  return std::exchange(itinerary_, {});
}

}  // namespace warploom::timing
