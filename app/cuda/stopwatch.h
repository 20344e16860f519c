// Decides which of one kernel's launches the timing model sees, and gives the others their cycles.
//
// A launch that did just what an earlier one did takes that one's time. Once the kernel's allowance is spent,
// so does one that did nearly the same in every way. All others are timed.
#pragma once

#include "sim/launch/launch.h"
#include "sim/timing/demand.h"

namespace warploom::runtime {

std::vector<Finding> advice_in(const Trace& trace);

class Stopwatch {
 public:
  struct Time {
    std::optional<uint64_t> cycles;
    bool is_estimated = false;    // from a launch that was not quite the same
    std::vector<Finding> advice;  // which depends on the same things as the time, and is as slow to work out
  };

  // What a launch does is known only once it has run. This foresees whether recall() will have a time for it.
  bool expects_a_repeat(const Launch& launch) const;
  std::optional<Time> recall(const Launch& launch, const timing::Demand& demand);
  // Call recall() first.
  void add(const Launch& launch, timing::Demand demand, const Trace& timed);

 private:
  struct Timed {
    Launch launch;
    timing::Demand demand;
    std::optional<uint64_t> cycles;  // none if it was too long to time
    std::vector<Finding> advice;
  };

  std::vector<Timed> timed_;
  uint64_t spent_ = 0;
  bool last_was_new_ = true;  // no earlier launch's time would have done for it
};

}  // namespace warploom::runtime
