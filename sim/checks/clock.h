// What some threads know of the accesses of a cluster's warps: a vector clock.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/core/lanes.h"

namespace warploom::checks {

// A counter that ticks at every synchronisation.
using Time = uint32_t;

// When some lanes of a warp did something. The time also tells the block.
struct Moment {
  Time time;
  int warp;
  LaneMask lanes;

  static Moment of(Time time, int thread) { return {time, thread / kWarpSize, lane_bit(thread % kWarpSize)}; }
};

// How far one warp's accesses are known: those of all its lanes before one time, and of some before a later one.
struct Reach {
  Time all = 0;
  Time until = 0;
  LaneMask lanes = 0;

  bool covers(const Moment& moment) const {
    return moment.time < all || (moment.time < until && (lanes & moment.lanes) != 0);
  }

  void add(const Reach& other) {
    all = std::max(all, other.all);
    lanes = (until > all ? lanes : 0) | (other.until > all ? other.lanes : 0);
    until = std::max(until, other.until);
    if (lanes == kAllLanes) *this = {until};
  }
};

struct Clock {
  using Reaches = std::vector<Reach>;  // by rank, and then by warp; empty if nothing is known

  Reaches seen;
  Reaches fenced;     // those that a proxy fence has also made visible to bulk copies and wgmma
  Time observed = 0;  // the latest atomic or volatile read

  static void add_to(Reaches& to, const Reaches& more) {
    if (to.size() < more.size()) to.resize(more.size());
    for (size_t i = 0; i < more.size(); ++i) to[i].add(more[i]);
  }

  void add(const Clock& other) {
    add_to(seen, other.seen);
    add_to(fenced, other.fenced);
    observed = std::max(observed, other.observed);
  }
};

}  // namespace warploom::checks
