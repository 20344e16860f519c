#include "app/debug/walk.h"

namespace warploom::debug {
namespace {

constexpr int kMostInlinings = 256;

// Lanes that run together nearly always have the same number, so `next` is asked once for each run of them.
template <typename Next>
void advance_all(Lanes<int>& numbers, LaneMask lanes, Next next) {
  int from = INT32_MIN;
  int to = 0;
  for (const int lane : LanesOf(lanes)) {
    if (numbers[lane] != from) to = next(from = numbers[lane]);
    numbers[lane] = to;
  }
}

bool enters_a_function(const ptx::Module& module, const ptx::Instruction& it) {
  const ptx::Operand* callee = it.is(ptx::Opcode::call) ? ptx::callee_of(it) : nullptr;
  return callee != nullptr && (!callee->is(ptx::Operand::Kind::function) || module.functions[callee->index].is_defined);
}

}  // namespace

const Round& Walk::loop_round(const Stop& stop) const {
  int at = stop.round;
  while (at > 0 && rounds[at].loop == Round::kCall) at = rounds[at].parent;
  return rounds[at];
}

Walker::Walker(const Listing& listing, uint64_t block, int warps) : listing_(listing), walk_{block}, warps_(warps) {
  for (Places& warp : warps_) warp.stops.fill(-1);
}

int Walker::round_inside(int parent, int loop, int number) {
  const auto [entry, is_new] = known_rounds_.try_emplace({parent, loop, number}, int(walk_.rounds.size()));
  if (is_new) walk_.rounds.push_back({parent, loop, number, walk_.rounds[parent].calls + int(loop == Round::kCall)});
  return entry->second;
}

int Walker::round_at(int round, int segment) {
  const LoopNest& nest = listing_.kernel().flow.nest;
  while (walk_.rounds[round].loop != Round::kCall && !nest.contains(walk_.rounds[round].loop, segment))
    round = walk_.rounds[round].parent;
  const int loop = nest.loop_of[segment];
  if (loop == LoopNest::kNone || nest.loops[loop].header != segment) return round;
  const Round last = walk_.rounds[round];
  return last.loop == loop ? round_inside(last.parent, loop, last.number + 1) : round_inside(round, loop, 1);
}

// A thread that comes back from a call is not new to the line that made it. Stops from `known` on are being made.
int Walker::stop_at(const Execution& execution, int stop, int round, int known) {
  const Listing::Mark& mark = listing_.mark(execution.instruction);
  std::vector<Stop>& stops = walk_.stops;
  const int depth =
      walk_.rounds[round].calls * kMostInlinings + listing_.info().scopes[listing_.lines()[mark.line].frame].inlinings;
  while (stop >= 0 && stops[stop].depth > depth) stop = stops[stop].caller;
  if (stop >= 0 && stops[stop].depth == depth) {
    if (stops[stop].line == mark.line && !(mark.repeats_line && walk_.rounds[round].number > 1)) return stop;
    stop = stops[stop].caller;
  }
  for (int at = known; at < int(stops.size()); ++at) {
    if (stops[at].round == round && stops[at].caller == stop) return at;
  }
  stops.push_back({execution.instruction, mark.line, round, stop, depth, 0, int16_t(execution.warp)});
  return int(stops.size()) - 1;
}

void Walker::before(const Execution& execution) {
  const Listing::Mark& mark = listing_.mark(execution.instruction);
  Places& warp = warps_[execution.warp];
  if (mark.segment >= 0)
    advance_all(warp.rounds, execution.active, [&](int round) { return round_at(round, mark.segment); });
  if (mark.line < 0) return;
  const int known = int(walk_.stops.size());
  std::pair<int, int> from{INT32_MIN, 0};
  int to = 0;
  for (const int lane : LanesOf(execution.active)) {
    if (const std::pair place{warp.stops[lane], warp.rounds[lane]}; std::exchange(from, place) != place)
      to = stop_at(execution, place.first, place.second, known);
    warp.stops[lane] = to;
    if (to >= known) walk_.stops[to].lanes |= lane_bit(lane);
  }
}

void Walker::after(const Execution& execution) {
  const ptx::Instruction& it = listing_.kernel().instruction(execution.instruction);
  Places& warp = warps_[execution.warp];
  if (enters_a_function(listing_.module(), it)) {
    advance_all(warp.rounds, execution.executed,
                [&](int round) { return round_inside(round, Round::kCall, execution.instruction); });
  } else if (it.is(ptx::Opcode::ret)) {
    advance_all(warp.rounds, execution.executed, [&](int round) {
      while (walk_.rounds[round].loop != Round::kCall) round = walk_.rounds[round].parent;
      return std::max(walk_.rounds[round].parent, 0);
    });
  } else if ((it.is(ptx::Opcode::bar) || it.is(ptx::Opcode::barrier)) && !it.has("warp") && execution.executed != 0) {
    if (const int stop = warp.stops[first_lane(execution.executed)]; stop >= 0) walk_.stops[stop].has_barrier = true;
  }
}

const Round& Walker::call_of(int warp, int lane) const {
  const Round* round = &round_of(warp, lane);
  while (round->loop != Round::kCall) round = &walk_.rounds[round->parent];
  return *round;
}

}  // namespace warploom::debug
