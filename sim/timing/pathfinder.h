// Finds the way that one thread took through the machine code, from the PTX segments that it visited.
//
// The machine code is never executed, so its branches cannot be evaluated. Instead all likely ways are
// followed at once, a segment at a time, and the cheapest wins (Viterbi's algorithm). So a loop runs
// its most unrolled version for as long as it can, and leaves the right number of turns for the others.
// The same few sets of ways come up again and again, so each step is worked out only once.
#pragma once

#include <set>
#include <unordered_map>

#include "sim/timing/roads.h"

namespace warploom::timing {

class Pathfinder {
 public:
  explicit Pathfinder(Roads& roads);

  // The stretches, from the first to an exit.
  std::vector<int32_t> way_of(std::span<const int32_t> segments);
  // It guesses less well once it remembers too much.
  bool has_room_to_spare() const;

 private:
  // A stretch, and for each of its holdings the copies that have not been visited on this pass.
  struct Position {
    int stretch;
    std::vector<uint16_t> left;
    auto operator<=>(const Position&) const = default;
  };
  struct Guess {
    const Position* position;
    int cost;  // more than the best guess's
    bool operator==(const Guess&) const = default;
  };
  // How a guess came from one of those before.
  struct Step {
    int32_t from;
    int32_t trip;  // in trips_; none if it stayed in its stretch
  };
  struct Candidate {
    Guess guess;
    int32_t from;
    bool travels;
  };
  struct Move {
    int32_t segment;
    int32_t to;          // in states_
    int32_t first_step;  // in steps_, which has one for each of its guesses
  };
  struct State {
    std::vector<Guess> guesses;
    std::vector<Move> moves;
  };

  const Position* entering(int stretch);
  void try_visit(const Position& at, int segment, Candidate candidate, std::vector<Candidate>& all);
  int cost_of_leaving(const Position& position) const;
  std::vector<Candidate> candidates_after(const State& state, int segment);
  int32_t state_of(const std::vector<Guess>& guesses);
  int32_t trip_between(int from, int to);
  const Move& move_on(int32_t state, int32_t segment);

  Roads& roads_;
  std::set<Position> positions_;
  std::vector<State> states_;
  std::unordered_multimap<size_t, int32_t> states_by_hash_;
  std::vector<Step> steps_;
  std::vector<std::vector<int32_t>> trips_;
  std::map<std::pair<int, int>, int32_t> trips_by_ends_;
};

}  // namespace warploom::timing
