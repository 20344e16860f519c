// Which pipe serves a machine instruction, how long the instruction keeps it, and when its result comes.
#pragma once

#include "sim/timing/steps.h"

namespace warploom::timing {

struct Service {
  Pipe pipe = Pipe::none;
  double cycles = 1;
  double latency = 0;  // matters only where ptxas cannot know it, and has the warp wait on a counter
  Stall wait = Stall::result;
  double passes = 0;  // through the load and store unit, at least
};

// `source` is the PTX instruction that it came from.
Service service_of(const sass::Instruction& instruction, const ptx::Instruction& source, const Profile& gpu);

}  // namespace warploom::timing
