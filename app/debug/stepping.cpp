#include "app/debug/stepping.h"

#include <algorithm>

namespace warploom::debug {
namespace {

// Lanes that come to the same moment one after another are shown together, so they make one step.
template <typename Test>
std::optional<int> first_stop(const Walk& walk, int from, int way, Test wanted) {
  const Stop& here = walk.stops[from];
  for (int at = from + way; at >= 0 && at < int(walk.stops.size()); at += way) {
    const Stop& it = walk.stops[at];
    if (it.warp == here.warp && it.moment() != here.moment() && wanted(it)) return at;
  }
  return std::nullopt;
}

// Which round of the same run of the same loop as `round` a stop lies in; 0 if it is outside it.
int round_number(const Walk& walk, const Stop& stop, const Round& round) {
  for (int at = stop.round; at >= 0; at = walk.rounds[at].parent) {
    if (walk.rounds[at].parent == round.parent && walk.rounds[at].loop == round.loop) return walk.rounds[at].number;
  }
  return 0;
}

// The same line if that round runs it, or else the round's first line, or else the first beyond the loop.
std::optional<int> next_round(const Walk& walk, int from, int way) {
  const Stop& here = walk.stops[from];
  const Round& round = walk.loop_round(here);
  if (round.number == 0)
    return first_stop(walk, from, way, [&](const Stop& it) { return walk.loop_round(it).number > 0; });
  const auto is_next = [&](const Stop& it) {
    const int number = round_number(walk, it, round);
    return number > 0 && number == round.number + way;
  };
  const auto same_line =
      first_stop(walk, from, way, [&](const Stop& it) { return it.line == here.line && is_next(it); });
  if (same_line) return same_line;
  return first_stop(walk, from, way, [&](const Stop& it) { return round_number(walk, it, round) != round.number; });
}

std::vector<int> rounds_of(const Walk& walk, const Stop& stop) {
  std::vector<int> numbers;
  for (int at = stop.round; at >= 0; at = walk.rounds[at].parent) {
    if (walk.rounds[at].loop != Round::kCall) numbers.insert(numbers.begin(), walk.rounds[at].number);
  }
  return numbers;
}

}  // namespace

std::optional<int> step(const Walk& walk, int from, Stride stride, int way) {
  const Stop& here = walk.stops[from];
  switch (stride) {
    case Stride::into: return first_stop(walk, from, way, [](const Stop&) { return true; });
    case Stride::over: return first_stop(walk, from, way, [&](const Stop& it) { return it.depth <= here.depth; });
    case Stride::out: return first_stop(walk, from, way, [&](const Stop& it) { return it.depth < here.depth; });
    case Stride::round: return next_round(walk, from, way);
    case Stride::barrier: return first_stop(walk, from, way, [](const Stop& it) { return it.has_barrier; });
    case Stride::all_the_way: break;
  }
  int end = way > 0 ? int(walk.stops.size()) - 1 : 0;
  while (walk.stops[end].warp != here.warp) end -= way;
  return end;
}

std::optional<int> find_pass(const Walk& walk, int warp, LaneMask lanes, const std::vector<bool>& lines, int pass) {
  for (int at = 0; at < int(walk.stops.size()); ++at) {
    const Stop& it = walk.stops[at];
    if (it.warp == warp && (it.lanes & lanes) != 0 && lines[it.line] && --pass == 0) return at;
  }
  return std::nullopt;
}

std::optional<int> find_line(const Walk& walk, int from, const std::vector<bool>& lines) {
  const auto is_there = [&](const Stop& it) { return lines[it.line]; };
  if (const std::optional<int> next = first_stop(walk, from, 1, is_there)) return next;
  if (const std::optional<int> first = find_pass(walk, walk.stops[from].warp, kAllLanes, lines, 1)) return first;
  const auto any = std::ranges::find_if(walk.stops, is_there);
  return any == walk.stops.end() ? std::nullopt : std::optional(int(any - walk.stops.begin()));
}

Bookmark bookmark_of(const Listing& listing, const Walk& walk, int stop) {
  const auto line_of = [&](int at) { return at < 0 ? 0 : listing.lines()[walk.stops[at].line].place.line; };
  return {line_of(stop), line_of(walk.stops[stop].caller), rounds_of(walk, walk.stops[stop])};
}

std::optional<int> find_bookmark(const Listing& listing, const Walk& walk, int warp, const Bookmark& bookmark) {
  std::optional<int> best;
  std::tuple<bool, int, int> least{true, INT32_MAX, 0};
  for (int at = 0; at < int(walk.stops.size()); ++at) {
    if (walk.stops[at].warp != warp) continue;
    const Bookmark it = bookmark_of(listing, walk, at);
    const std::tuple distance{it.rounds != bookmark.rounds, std::abs(it.line - bookmark.line),
                              std::abs(it.callers_line - bookmark.callers_line)};
    if (distance < least) std::tie(least, best) = std::pair(distance, at);
  }
  return best;
}

}  // namespace warploom::debug
