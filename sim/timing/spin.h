// How often a waiting loop went round was up to the interpreter, which lets one warp run for a while and then
// another. So the turns that found nothing are struck out, and the turn that succeeded waits at a gate.
// A loop that gives up keeps its turns.
#pragma once

#include <map>

#include "sim/timing/activity.h"
#include "sim/timing/polls.h"

namespace warploom::timing {

// Follows one warp.
class Spin {
 public:
  // Before the visit is added to `activity`.
  void visits(const WarpActivity& activity, const ptx::Flow& flow, const Polls& polls, int segment, LaneMask lanes);
  // `values` stands for all that the lanes read.
  void sees(int loop, uint64_t values);
  void does_work() { turn_.is_idle &= turn_.paused.has_value(); }

  void strike_out_idle_turns(WarpActivity& activity);

 private:
  struct Mark {
    size_t visits = 0;
    size_t requests = 0;
    size_t cues = 0;
  };
  struct Turns {
    Mark first;
    Mark end;
  };
  struct Turn {
    int loop = LoopNest::kNone;
    LaneMask lanes = 0;
    Mark start;
    int instructions = 0;
    int polls = 0;  // several, if the loop is unrolled
    bool is_idle = false;
    std::optional<Mark> paused;  // where it gave way to the warp's other lanes
  };
  struct Vigil {
    uint64_t values = 0;
    std::vector<Turns> idle;  // since those values were first read
  };

  Turn turn_;
  std::map<int, Vigil> vigils_;  // by loop
  std::vector<Turns> struck_;
};

}  // namespace warploom::timing
