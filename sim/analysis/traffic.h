// The bytes that a launch moved through each kind of memory.
#pragma once

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

struct Traffic {
  double registers = 0;  // read and written by the PTX's operands
  double local = 0;      // asked for by lanes, as are the next two. Spills are not in the PTX, and not counted.
  double constant = 0;
  double texture = 0;
  double shared = 0;  // 128 for each pass
  double global = 0;  // in the fewest sectors that would do
  double l1 = 0;
  std::optional<double> l2;  // known only to the timing model
  std::optional<double> dram;
};

// The trace must have totals.
Traffic traffic_of(const Kernel& kernel, const Trace& trace);

}  // namespace warploom::analysis
