// The events of all a block's warps, in one order that respects its barriers.
#pragma once

#include <vector>

#include "sim/analysis/contents.h"

namespace warploom::analysis {

// An event, and when it happens.
struct Dated {
  uint32_t cycle = 0;  // in a block that was not timed, the warps are taken to go in step, an event to a cycle
  int32_t event = 0;
  int32_t warp = 0;
  int32_t phase = 0;  // how many barriers of the whole block come before it

  bool is_by(const Moment& now) const { return warp == now.warp ? event <= now.event : cycle <= now.cycle; }
};

std::vector<Dated> in_order(const Kernel& kernel, const BlockDetail& block);

// The moment on the clock that in_order() uses for this block.
Moment on_clock_of(const BlockDetail& block, Moment moment);

// __syncthreads() and a cluster's barrier, but no named barrier that counts only some of the threads.
bool holds_whole_block(const ptx::Instruction& instruction);

}  // namespace warploom::analysis
