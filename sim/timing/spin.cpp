#include "sim/timing/spin.h"

#include <algorithm>

namespace warploom::timing {
namespace {

// A turn with more is work, which looks at a flag on the side.
constexpr int kMostInstructionsForAPoll = 64;

}  // namespace

void Spin::visits(const WarpActivity& activity, const ptx::Flow& flow, const Polls& polls, int segment,
                  LaneMask lanes) {
  const int loop = flow.nest.loop_of[segment];
  const Mark here{activity.visits.size(), activity.requests.size(), activity.cues.size()};
  if (polls.is_waiting_loop(loop) && flow.nest.loops[loop].header == segment) {
    if (turn_.is_idle && turn_.loop == loop && turn_.lanes == lanes &&
        turn_.instructions <= turn_.polls * kMostInstructionsForAPoll) {
      std::vector<Turns>& idle = vigils_[loop].idle;
      if (idle.empty() || idle.back().end.visits != turn_.start.visits) idle.push_back({turn_.start, here});
      idle.back().end = turn_.paused.value_or(here);
    }
    turn_ = {.loop = loop, .lanes = lanes, .start = here, .is_idle = true};
  }
  if (!turn_.is_idle) return;
  if ((lanes & turn_.lanes) == 0) {
    turn_.paused = turn_.paused.value_or(here);
    return;
  }
  turn_.is_idle = !turn_.paused && flow.nest.contains(turn_.loop, segment) && (lanes & ~turn_.lanes) == 0;
  if (loop == turn_.loop) turn_.instructions += flow.segments[segment].end - flow.segments[segment].first;
}

void Spin::sees(int loop, uint64_t values) {
  ++turn_.polls;
  Vigil& vigil = vigils_[loop];
  if (std::exchange(vigil.values, values) == values) return;
  struck_.insert(struck_.end(), vigil.idle.begin(), vigil.idle.end());
  vigil.idle.clear();
}

void Spin::strike_out_idle_turns(WarpActivity& activity) {
  if (struck_.empty()) return;
  std::ranges::sort(struck_, {}, [](const Turns& it) { return it.first.visits; });
  const auto strike = [&]<typename T>(std::vector<T>& list, size_t Mark::* place) {
    std::vector<T> kept;
    size_t from = 0;
    for (const Turns& turns : struck_) {
      kept.insert(kept.end(), list.begin() + from, list.begin() + turns.first.*place);
      from = turns.end.*place;
    }
    kept.insert(kept.end(), list.begin() + from, list.end());
    list = std::move(kept);
  };
  strike(activity.visits, &Mark::visits);
  strike(activity.requests, &Mark::requests);
  strike(activity.cues, &Mark::cues);
}

}  // namespace warploom::timing
