// ptxas may write a counted loop several times over: say one loop that makes four turns at a time, then code for
// two more turns, and then for one. Lanes with different counts take different versions, so they do not make
// their last turns together as they do in the PTX.
#pragma once

#include <vector>

#include "sim/kernel/kernel.h"

namespace warploom {

struct UnrolledLoop {
  struct Version {
    int turns;
    bool repeats;
  };

  int header;                     // a segment
  std::vector<Version> versions;  // in the order that they run; the first repeats
};

// Only those that touch memory, and whose lanes may have different counts.
struct UnrolledLoops {
  static constexpr int kNone = -1;

  explicit UnrolledLoops(const Kernel& kernel);

  std::vector<UnrolledLoop> all;
  std::vector<int> of_segment;
};

}  // namespace warploom
