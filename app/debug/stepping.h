// Moving about in a Walk. A step follows one warp, and goes backwards just as it goes forwards.
#pragma once

#include "app/debug/walk.h"

namespace warploom::debug {

enum class Stride : uint8_t { into, over, out, round, barrier, all_the_way };

// `way` is 1 or -1. Nothing if the warp has no such stop.
std::optional<int> step(const Walk& walk, int from, Stride stride, int way);

// The stop at which a warp reaches one of these lines for the `pass`th time, from 1. Only `lanes` count.
std::optional<int> find_pass(const Walk& walk, int warp, LaneMask lanes, const std::vector<bool>& lines, int pass);

// The warp's next stop at one of these lines, or else its first, or else any warp's first.
std::optional<int> find_line(const Walk& walk, int from, const std::vector<bool>& lines);

// A moment in a form that holds in any block, and after the source has changed a little.
struct Bookmark {
  int line = 0;  // of the source
  int callers_line = 0;
  std::vector<int> rounds;  // of the loops that it lies in, outermost first
};
Bookmark bookmark_of(const Listing& listing, const Walk& walk, int stop);
// The warp's stop that is most like it. Nothing if the warp has none at all.
std::optional<int> find_bookmark(const Listing& listing, const Walk& walk, int warp, const Bookmark& bookmark);

}  // namespace warploom::debug
