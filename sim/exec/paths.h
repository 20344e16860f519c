// Which of a warp's lanes run next. The path that is furthest behind goes first, and paths that
// come to the same place join, so lanes rejoin at the first point that all of them must pass.
#pragma once

#include <algorithm>

#include "sim/exec/warp.h"

namespace warploom::exec {

inline void park(Warp& warp, const Path& path) {
  if (path.lanes == 0) return;
  for (Path& other : warp.parked) {
    if (other.at.segment == path.at.segment && other.at.rank == path.at.rank && other.state == path.state &&
        other.depth == path.depth && other.frame == path.frame && other.stack == path.stack &&
        other.barrier == path.barrier) {
      other.lanes |= path.lanes;
      return;
    }
  }
  warp.parked.push_back(path);
}

// Lanes inside a call are behind those that wait for it to return.
inline bool is_behind(const Path& a, const Path& b) {
  return a.depth != b.depth ? a.depth > b.depth : a.at.rank < b.at.rank;
}

// Returns false if no path can run.
inline bool take_next(Warp& warp, Path& taken) {
  Path* next = nullptr;
  for (Path& path : warp.parked) {
    if (!path.keeps_its_place()) continue;
    if (next == nullptr || is_behind(path, *next) || (next->awaits_a_phase() && !is_behind(*next, path))) next = &path;
  }
  if (next == nullptr || next->awaits_a_phase()) return false;
  taken = *next;
  if (next != &warp.parked.back()) *next = warp.parked.back();
  warp.parked.pop_back();
  return true;
}

// Takes out the chosen lanes of the paths that `wanted` accepts, and gives each part to `resume`.
template <typename Wanted, typename Resume>
void unpark(Warp& warp, LaneMask lanes, Wanted wanted, Resume resume) {
  for (size_t i = warp.parked.size(); i-- > 0;) {
    Path path = warp.parked[i];
    if ((path.lanes & lanes) == 0 || !wanted(path)) continue;
    warp.parked[i].lanes &= ~lanes;
    if (warp.parked[i].lanes == 0) warp.parked.erase(warp.parked.begin() + i);
    path.lanes &= lanes;
    path.state = Path::State::ready;
    path.barrier = 0;
    resume(path);
  }
}

}  // namespace warploom::exec
