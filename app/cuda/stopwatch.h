// Decides which of one kernel's launches the timing model sees, and gives the others their cycles.
//
// A launch with the shape and the arguments of an earlier one takes that one's time. Once the
// kernel's allowance is spent, so do all others, from the timed launch that is most like them.
#pragma once

#include "sim/launch/launch.h"

namespace warploom::runtime {

class Stopwatch {
 public:
  struct Time {
    uint64_t cycles = 0;
    bool is_estimated = false;  // scaled, by instructions, from a launch with other arguments or other work
  };

  bool should_time(const Launch& launch) const;
  void add(const Launch& launch, uint64_t instructions, const Trace& timed);
  std::optional<Time> recall(const Launch& launch, uint64_t instructions);

 private:
  struct Timed {
    Launch launch;
    uint64_t instructions;
    uint64_t cycles;
    bool varies = false;  // a repeat did a different amount of work, so the data decides
  };

  std::vector<Timed> timed_;
  uint64_t spent_ = 0;
};

}  // namespace warploom::runtime
