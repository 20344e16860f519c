// The way that one block's threads take through the source, line by line.
#pragma once

#include "app/debug/listing.h"
#include "sim/trace/observer.h"

namespace warploom::debug {

// A round of a loop, or a call, inside another. Threads that are in the same ones have the same number for it.
struct Round {
  static constexpr int kCall = -1;
  int parent = -1;
  int loop = kCall;
  int number = 0;  // from 1; for a call, its instruction
  int calls = 0;   // how many it lies in, itself too
};

// Some lanes of a warp are about to run a line.
struct Stop {
  int instruction = 0;
  int line = 0;     // among the listing's
  int round = 0;    // among the walk's
  int caller = -1;  // the stop whose line called this function
  int depth = 0;    // greater in a call, inlined or not, than in its caller
  LaneMask lanes = 0;
  int16_t warp = 0;
  bool has_barrier = false;

  // Each warp gets to a moment in its own time.
  std::pair<int, int> moment() const { return {round, line}; }
};

struct Walk {
  uint64_t block = 0;
  std::vector<Stop> stops;  // in the order in which the simulator made them
  std::vector<Round> rounds{Round()};
  bool is_whole = true;  // false if it was too long to follow to its end

  // The round of the innermost loop that a stop lies in, be that in a caller. Its number is 0 if there is none.
  const Round& loop_round(const Stop& stop) const;
};

// Makes a Walk of the instructions that it is shown.
class Walker {
 public:
  Walker(const Listing& listing, uint64_t block, int warps);

  // New stops are added to the end of the walk.
  void before(const Execution& execution);
  void after(const Execution& execution);

  Walk& walk() { return walk_; }
  const Walk& walk() const { return walk_; }
  int stop_of(int warp, int lane) const { return warps_[warp].stops[lane]; }  // -1 before its first
  const Round& round_of(int warp, int lane) const { return walk_.rounds[warps_[warp].rounds[lane]]; }
  const Round& call_of(int warp, int lane) const;

 private:
  struct Places {
    Lanes<int> stops;
    Lanes<int> rounds;
  };

  int round_inside(int parent, int loop, int number);
  int round_at(int round, int segment);
  int stop_at(const Execution& execution, int stop, int round, int known);

  const Listing& listing_;
  Walk walk_;
  std::vector<Places> warps_;
  std::map<std::tuple<int, int, int>, int> known_rounds_;
};

}  // namespace warploom::debug
