// Nsight Compute's memory counters, and the other totals of a launch, from simulated or measured events.
#pragma once

#include <map>
#include <optional>

#include "sim/costs/request.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// The lanes of a recorded access that lie in one region.
struct RegionAccess {
  int region;
  LaneMask lanes;
  Offsets offsets;
};
std::vector<RegionAccess> by_region(const Lanes<Place>& places, LaneMask lanes);

// Adds up a trace's events. Empty unless they cover the whole launch, with every address.
std::vector<Totals> totals_of_events(const Kernel& kernel, const Trace& trace);

struct Counters {
  uint64_t warp_instructions = 0;
  uint64_t thread_instructions = 0;
  uint64_t divergent_branches = 0;   // that split a warp in the machine code
  uint64_t predicated_branches = 0;  // that only masked lanes off
  Totals loads;
  Totals stores;
  Totals atomics;
  // Bulk copies, wgmma and the shared side of cp.async, which to Nsight Compute are neither loads nor stores.
  Totals asynchronous;

  void add(const Kernel& kernel, int instruction, const Totals& totals);
  Totals memory() const;
};

std::optional<Counters> counters_of(const Kernel& kernel, const Trace& trace);
std::map<ptx::SourceLine, Counters> counters_by_line(const Kernel& kernel, const Trace& trace);

}  // namespace warploom::analysis
