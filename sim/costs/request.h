// What one memory request costs, in whichever memory it goes to.
#pragma once

#include "sim/costs/coalescing.h"

namespace warploom::costs {

// Sectors in global memory, wavefronts in shared memory, and passes in constant memory.
struct RequestCost {
  uint8_t actual = 0;
  uint8_t ideal = 0;

  int excess() const { return actual - ideal; }
};

// `bytes` is the size of the machine's access, which may take in its neighbours.
RequestCost cost_of(ptx::Space space, Offsets offsets, LaneMask lanes, int bytes, bool is_load);

inline void count_request(Totals& totals, ptx::Space space, RequestCost cost, bool is_new, uint64_t times = 1) {
  if (space == ptx::Space::global) {
    totals.global_requests += times * is_new;
    totals.sectors += times * cost.actual;
    totals.ideal_sectors += times * cost.ideal;
  } else if (space == ptx::Space::shared) {
    totals.shared_requests += times * is_new;
    totals.wavefronts += times * cost.actual;
    totals.ideal_wavefronts += times * cost.ideal;
  } else if (space == ptx::Space::constant) {
    totals.constant_requests += times * is_new;
    totals.constant_passes += times * cost.actual;
  }
}

}  // namespace warploom::costs
