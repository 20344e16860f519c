#include "sim/analysis/cluster.h"

#include "sim/ptx/roles.h"

namespace warploom::analysis {

std::vector<PeerTraffic> traffic_with_peers(const Kernel& kernel, const Trace& trace, uint64_t block) {
  const BlockDetail* detail = trace.detail_of(block);
  if (detail == nullptr || !detail->complete) return {};
  std::vector<PeerTraffic> traffic(trace.shape.cluster_size());
  for (const WarpDetail& warp : detail->warps) {
    for (const PeerAccess& access : warp.peers) {
      const auto use = ptx::memory_use_of(kernel.instruction(warp.events[access.event].instruction));
      for (const int lane : LanesOf(use ? access.lanes : 0)) {
        PeerTraffic& with_peer = traffic[access.ranks[lane]];
        (use->kind == ptx::MemoryUse::Kind::load ? with_peer.read : with_peer.written) += use->bytes;
      }
    }
  }
  for (const AsyncEvent& copy : detail->operations) {
    if (copy.rank != trace.shape.rank_of(block)) traffic[copy.rank].written += copy.bytes;
  }
  return traffic;
}

}  // namespace warploom::analysis
