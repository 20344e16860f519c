// One warp's events, told as a reader of the source would: a row for each line that it passes, with
// what each lane was doing meanwhile.
#pragma once

#include <string>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

struct StoryRow {
  int event = 0;  // the last that the row stands for
  int line = 0;
  Message action;  // "load", "branch" and so on; empty for arithmetic
  bool repeats_loop = false;
  LaneMask active = 0;
  LaneMask masked = 0;   // switched off by a predicate, which costs no more than the instructions themselves
  LaneMask waiting = 0;  // on the other side of a real branch. All other lanes have no work left.
};

struct Story {
  std::vector<StoryRow> rows;
  Message summary;

  size_t row_of(int event) const;
};

Story tell_story(const Kernel& kernel, const WarpDetail& warp, LaneMask lanes);

// The event at which a warp runs a line for the `round`th time, from 1. The compiler scatters a line's arithmetic, so
// where the line has an access or another action, only the stretches with that count.
std::optional<int> find_round(const Story& story, const WarpDetail& warp, int line, int round);

// The lanes that touched memory, or all that exist if the kernel never does.
LaneMask working_lanes(const Kernel& kernel, const WarpDetail& warp, LaneMask lanes);

// The event of `other` that the first lane of `event` reached by the same road, or -1.
int matching_event(const WarpDetail& warp, int event, const WarpDetail& other);

// The access at or after an event, or else the last one before it; -1 if the warp made none.
int nearest_access(const WarpDetail& warp, int event);

}  // namespace warploom::analysis
