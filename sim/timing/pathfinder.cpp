#include "sim/timing/pathfinder.h"

#include <algorithm>
#include <ranges>

namespace warploom::timing {
namespace {

constexpr int32_t kNoTrip = -1;
constexpr size_t kMostGuesses = 24;
constexpr int kMostCostBehind = 600;
// Code that keeps giving new sets of ways is then followed by its best guess alone.
constexpr size_t kMostStates = 1 << 16;

}  // namespace

Pathfinder::Pathfinder(Roads& roads) : roads_(roads) { state_of({{entering(0), 0}}); }

const Pathfinder::Position* Pathfinder::entering(int stretch) {
  Position position{stretch};
  for (const Roads::Holding& it : roads_.holdings(stretch)) position.left.push_back(it.count);
  return &*positions_.insert(std::move(position)).first;
}

int Pathfinder::cost_of_leaving(const Position& position) const {
  const std::span<const Roads::Holding> holdings = roads_.holdings(position.stretch);
  int cost = roads_.toll(position.stretch);
  for (size_t i = 0; i < holdings.size(); ++i) cost += position.left[i] * (holdings[i].share + holdings[i].fine);
  return cost;
}

void Pathfinder::try_visit(const Position& at, int segment, Candidate candidate, std::vector<Candidate>& all) {
  const std::span<const Roads::Holding> holdings = roads_.holdings(at.stretch);
  const size_t i = std::ranges::find(holdings, segment, &Roads::Holding::segment) - holdings.begin();
  if (i == holdings.size() || at.left[i] == 0) return;
  Position after = at;
  --after.left[i];
  candidate.guess = {&*positions_.insert(std::move(after)).first, candidate.guess.cost + holdings[i].share};
  all.push_back(candidate);
}

// A thread finds the segment in the stretch that it is in, or goes on to another copy, or does without.
std::vector<Pathfinder::Candidate> Pathfinder::candidates_after(const State& state, int segment) {
  std::vector<Candidate> all;
  for (int32_t from = 0; from < int32_t(state.guesses.size()); ++from) {
    const auto& [position, cost] = state.guesses[from];
    const size_t before = all.size();
    try_visit(*position, segment, {{nullptr, cost}, from, false}, all);
    if (all.size() == before) all.push_back({{position, cost + roads_.fine_for_missing(segment)}, from, false});
    const int on_leaving = cost + cost_of_leaving(*position);
    for (const Landmark::Copies& copies : roads_.landmarks[segment].copies) {
      const int between = roads_.cost_between(position->stretch, copies.stretch);
      if (between < Roads::kNoWay)
        try_visit(*entering(copies.stretch), segment, {{nullptr, on_leaving + between}, from, true}, all);
    }
  }
  std::ranges::stable_sort(all, {}, [](const Candidate& it) { return it.guess.cost; });
  return all;
}

int32_t Pathfinder::state_of(const std::vector<Guess>& guesses) {
  size_t hash = 0;
  for (const Guess& it : guesses) hash = (hash * 31 + std::hash<const Position*>()(it.position)) * 31 + it.cost;
  for (auto [it, end] = states_by_hash_.equal_range(hash); it != end; ++it) {
    if (states_[it->second].guesses == guesses) return it->second;
  }
  states_.push_back({guesses});
  return states_by_hash_.emplace(hash, int32_t(states_.size()) - 1)->second;
}

int32_t Pathfinder::trip_between(int from, int to) {
  const auto [entry, is_new] = trips_by_ends_.try_emplace({from, to}, int32_t(trips_.size()));
  if (is_new) roads_.travel(from, to, trips_.emplace_back());
  return entry->second;
}

const Pathfinder::Move& Pathfinder::move_on(int32_t state, int32_t segment) {
  for (const Move& known : states_[state].moves) {
    if (known.segment == segment) return known;
  }
  const std::vector<Candidate> candidates = candidates_after(states_[state], segment);
  const auto first_step = int32_t(steps_.size());
  const size_t room = states_.size() < kMostStates ? kMostGuesses : 1;
  std::vector<Guess> kept;
  for (const Candidate& it : candidates) {
    const Guess guess{it.guess.position, it.guess.cost - candidates.front().guess.cost};
    if (kept.size() == room || guess.cost > kMostCostBehind) break;
    if (std::ranges::count(kept, guess.position, &Guess::position) > 0) continue;
    kept.push_back(guess);
    const int from = states_[state].guesses[it.from].position->stretch;
    steps_.push_back({it.from, it.travels ? trip_between(from, guess.position->stretch) : kNoTrip});
  }
  const int32_t to = state_of(kept);
  return states_[state].moves.emplace_back(segment, to, first_step);
}

std::vector<int32_t> Pathfinder::way_of(std::span<const int32_t> segments) {
  std::vector<int32_t> trail;  // each move's first step, and then the trip that the best way made in it
  trail.reserve(segments.size());
  int32_t state = 0;
  for (const int32_t segment : segments) {
    const Move& move = move_on(state, segment);
    trail.push_back(move.first_step);
    state = move.to;
  }

  const std::vector<Guess>& guesses = states_[state].guesses;
  const auto best = std::ranges::min_element(guesses, {}, [&](const Guess& it) {
    return it.cost + cost_of_leaving(*it.position) + roads_.cost_to_exit(it.position->stretch);
  });
  auto guess = int32_t(best - guesses.begin());
  for (int32_t& entry : std::views::reverse(trail)) {
    const Step& step = steps_[entry + guess];
    entry = step.trip;
    guess = step.from;
  }

  std::vector<int32_t> way;
  roads_.enter(0, way);
  for (const int32_t trip : trail) {
    if (trip == kNoTrip) continue;
    for (const int32_t stretch : trips_[trip]) way.push_back(stretch);
  }
  roads_.leave(best->position->stretch, way);
  return way;
}

bool Pathfinder::has_room_to_spare() const { return states_.size() < kMostStates / 16; }

}  // namespace warploom::timing
