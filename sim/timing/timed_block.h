// A block as the timing model replays it, and the account that is kept of each warp's cycles.
#pragma once

#include <memory>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/itinerary.h"
#include "sim/timing/resources.h"
#include "sim/timing/steps.h"

namespace warploom::timing {

// Every cycle of one warp, for a block whose detail was asked for.
struct WarpLog {
  struct Issue {
    int32_t instruction;
    uint32_t cycle;
  };
  std::vector<Span> spans;
  std::vector<Issue> issues;
  size_t room = 0;

  void add(Cycle start, Cycle end, Stall stall, int32_t instruction);
  // Gives the warp's events their cycles, and the warp its spans.
  void fill(WarpDetail& detail) const;
};

struct TimedBlock;

struct TimedWarp {
  // The soonest that the warp can go on, and what it is waiting for until then.
  struct Wait {
    Cycle until = 0;
    int32_t instruction = 0;
    Stall stall = Stall::result;
    void extend(const Wait& other) { *this = other.until > until ? other : *this; }
  };

  TimedWarp(WarpActivity&& done, std::shared_ptr<const Itinerary> route, const Steps& steps);

  // The next request that the step's PTX instruction made; null if there are no more.
  const Request* take_request(const Step& step);

  int32_t step = 0;
  const Leg* leg = nullptr;
  Wait wait;
  Cycle accounted = 0;  // its cycles before this one are in the books
  Cycle drained = 0;    // when its last request leaves the SM
  Cycle settled = 0;    // when its last store reaches L2
  std::array<Wait, 8> counters{};
  TimedBlock* block = nullptr;
  WarpLog* log = nullptr;
  WarpRun run;
  std::shared_ptr<const Itinerary> itinerary;
  WarpActivity activity;
  std::vector<int32_t> first_request;  // by queue
  std::vector<int32_t> next_request;   // by request
};

struct TimedBlock {
  uint64_t number = 0;
  std::vector<TimedWarp> warps;
  int running = 0;
  int at_barrier = 0;
  Cycle last_arrival = 0;
  Cycle end = 0;
};

}  // namespace warploom::timing
