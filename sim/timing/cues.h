// How one warp's time depends on another's. The interpreter has seen which arrivals ended each wait. Those arrivals
// make a gate, and the wait lasts until the last of them has been replayed. Barriers of every kind, flags and locks
// are all gates.
#pragma once

#include <deque>
#include <vector>

#include "sim/timing/resources.h"
#include "sim/trace/trace.h"

namespace warploom::timing {

struct TimedWarp;

struct Gate {
  Awaited what = Awaited::nothing;  // nothing for a block's own barrier
  uint8_t number = 0;               // as Span::barrier
  bool is_global = false;           // a flag or a lock in global memory
  bool ends_with_copy = false;      // the last to arrive was a copy
  int32_t missing = 0;              // arrivals that are yet to be replayed; for a lock, 1 while it is held
  int32_t sleepers = 0;
  int32_t last_warp = 0;  // whose arrival is the latest so far
  uint64_t last_block = 0;
  Cycle opens = 0;
  Cycle held_since = 0;
  TimedWarp* first_sleeper = nullptr;
  TimedWarp* last_sleeper = nullptr;
  std::vector<Gate*> followers;  // each counts this gate's opening as one arrival

  bool is_open() const { return missing <= 0; }

  // It is not to open before `earlier` does.
  void follow(Gate& earlier) {
    opens = std::max(opens, earlier.opens);
    if (earlier.is_open()) return;
    ++missing;
    earlier.followers.push_back(this);
  }
};
using Gates = std::deque<Gate>;

// One thing that a warp does to a gate. A warp acts on its cues in the order in which the interpreter did,
// so warps that are on the GPU together cannot come to wait for each other in a circle.
struct Cue {
  static constexpr int32_t kAtExit = -1;

  enum class Act : uint8_t {
    none,  // the instruction ran, and concerns no other warp
    arrives,
    awaits,
    meets,          // arrives, and then awaits
    copies_arrive,  // arrives once its cp.asyncs so far are complete
    takes,          // a lock
    gives,
    transfers,  // starts its next Transfer
  };

  int32_t instruction = kAtExit;
  // As heard, the number of segments visited so far, which tells one execution from the next.
  // Once placed, the number of cued machine instructions that the warp issues before it acts on this cue.
  uint32_t moment = 0;
  Act act = Act::none;
  bool is_remote = false;  // the gate is in another block's shared memory
  Gate* gate = nullptr;
};

}  // namespace warploom::timing
