// Nsight Compute's memory counters, and the other totals of a launch, from simulated or measured events.
#pragma once

#include <map>
#include <optional>

#include "sim/analysis/coalescing.h"
#include "sim/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// Sectors in global memory, wavefronts in shared memory, and passes in constant memory.
struct RequestCost {
  uint8_t actual = 0;
  uint8_t ideal = 0;
};

// `bytes` is the size of the machine's access, which may take in its neighbours.
RequestCost cost_of(ptx::Space space, Offsets offsets, LaneMask lanes, int bytes, bool is_load);

inline void count_request(Totals& totals, ptx::Space space, RequestCost cost, bool is_new) {
  if (space == ptx::Space::global) {
    totals.global_requests += is_new;
    totals.sectors += cost.actual;
    totals.ideal_sectors += cost.ideal;
  } else if (space == ptx::Space::shared) {
    totals.shared_requests += is_new;
    totals.wavefronts += cost.actual;
    totals.ideal_wavefronts += cost.ideal;
  } else if (space == ptx::Space::constant) {
    totals.constant_requests += is_new;
    totals.constant_passes += cost.actual;
  }
}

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

  void add(const Kernel& kernel, int instruction, const Totals& totals);
  Totals memory() const;
};

std::optional<Counters> counters_of(const Kernel& kernel, const Trace& trace);
std::map<ptx::SourceLine, Counters> counters_by_line(const Kernel& kernel, const Trace& trace);

}  // namespace warploom::analysis
