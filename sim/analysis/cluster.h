// What a block does in the shared memory of the other blocks of its cluster.
#pragma once

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// In bytes. An atomic counts as a write.
struct PeerTraffic {
  uint64_t read = 0;
  uint64_t written = 0;
};

// By rank. Empty unless the simulated trace has the whole of the block in detail.
std::vector<PeerTraffic> traffic_with_peers(const Kernel& kernel, const Trace& trace, uint64_t block);

}  // namespace warploom::analysis
