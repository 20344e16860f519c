#include "sim/trace/trace.h"

#include <algorithm>

namespace warploom {

Totals& Totals::operator+=(const Totals& other) {
  for (const auto field : {&Totals::executions, &Totals::lanes, &Totals::splits, &Totals::global_requests,
                           &Totals::sectors, &Totals::ideal_sectors, &Totals::shared_requests, &Totals::wavefronts,
                           &Totals::ideal_wavefronts, &Totals::constant_requests, &Totals::constant_passes}) {
    this->*field += other.*field;
  }
  return *this;
}

PeerAccess WarpDetail::peers_of(int event) const {
  const auto found = std::ranges::lower_bound(peers, event, {}, &PeerAccess::event);
  return found != peers.end() && found->event == event ? *found : PeerAccess{event};
}

uint64_t Trace::warp_instructions() const {
  uint64_t instructions = 0;
  for (const Totals& it : totals) instructions += it.executions;
  return instructions;
}

const BlockDetail* Trace::detail_of(uint64_t block) const {
  const auto detail = std::ranges::lower_bound(details, block, {}, &BlockDetail::block);
  return detail != details.end() && detail->block == block ? &*detail : nullptr;
}

const WarpDetail* Trace::detail_of(uint64_t block, int warp) const {
  const BlockDetail* detail = detail_of(block);
  return detail != nullptr && size_t(warp) < detail->warps.size() ? &detail->warps[warp] : nullptr;
}

const WarpRun* Trace::run_of(uint64_t block, int warp) const {
  const uint64_t index = block * shape.warps_per_block() + warp;
  return index < warp_runs.size() ? &warp_runs[index] : nullptr;
}

std::optional<uint64_t> Trace::probed_cycles() const {
  if (origin == Origin::measured) return cycles;
  return as_probed ? std::optional(as_probed->cycles) : std::nullopt;
}

MessageId words_for(Stall stall) {
  constexpr std::array<MessageId, kStallCount> kWords{"stall.issuing"_id, "stall.result"_id,      "stall.memory"_id,
                                                      "stall.shared"_id,  "stall.constant"_id,    "stall.barrier"_id,
                                                      "stall.pipe"_id,    "stall.not_selected"_id};
  return kWords.at(size_t(stall));
}

}  // namespace warploom
