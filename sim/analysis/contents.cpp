#include "sim/analysis/contents.h"

#include <algorithm>
#include <cstring>

#include "sim/analysis/copies.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {

Contents::Contents(const Kernel& kernel, const Trace& trace, int region, std::vector<std::byte> before)
    : kernel_(kernel), trace_(trace), region_(region), before_(std::move(before)) {
  const auto is_here = [&](const Place& place) { return place.region == region; };
  for (const BlockDetail& block : trace.details) {
    for (const AsyncEvent& it : block.operations) {
      if (is_here(it.to))
        stores_.push_back({block.warps[it.warp].events[it.event].cycle, block.block, it.warp, it.event, &it});
    }
    for (int warp = 0; warp < int(block.warps.size()); ++warp) {
      const WarpDetail& detail = block.warps[warp];
      for (int i = 0; i < int(detail.events.size()); ++i) {
        const Event& event = detail.events[i];
        if (event.places == Event::kNone) continue;
        const auto use = ptx::memory_use_of(kernel.instruction(event.instruction));
        if (use && use->kind != ptx::MemoryUse::Kind::load && std::ranges::any_of(detail.places[event.places], is_here))
          stores_.push_back({event.cycle, block.block, warp, i});
      }
    }
  }
  std::ranges::stable_sort(stores_, {}, &Store::cycle);
}

void Contents::move_to(const Moment& moment) {
  if (std::exchange(moment_, moment) == moment) return;
  bytes_ = before_;
  states_.assign(before_.size(), State::as_before);
  for (const Store& store : stores_) {
    const bool is_own = store.block == moment.block && store.warp == moment.warp;
    const bool has_happened = is_own ? store.event <= moment.event : store.cycle <= moment.cycle;
    if (has_happened) store.copy != nullptr ? replay_copy(store) : replay(store);
  }
}

bool Contents::reaches(const Store& store, int rank) const {
  return trace_.regions[region_].space != ptx::Space::shared ||
         trace_.shape.peer_of(store.block, rank) == moment_->block;
}

void Contents::replay_copy(const Store& store) {
  if (!reaches(store, store.copy->rank)) return;
  for (const ByteRun& run : runs_of(trace_, *trace_.detail_of(store.block), *store.copy, End::to)) {
    if (run.offset >= 0 && run.offset + run.bytes <= std::ssize(states_))
      std::fill_n(states_.begin() + run.offset, run.bytes, State::in_flux);
  }
}

void Contents::replay(const Store& store) {
  const WarpDetail& warp = *trace_.detail_of(store.block, store.warp);
  const Event& event = warp.events[store.event];
  const ptx::Instruction& instruction = kernel_.instruction(event.instruction);
  const int bytes = ptx::memory_use_of(instruction)->bytes;  // 0 for a matrix
  const int64_t size = bytes > 0 ? bytes : trace_.regions[region_].element_bytes;
  const int64_t part = instruction.is(ptx::Opcode::st) ? bytes_of(instruction.types.front()) : 0;
  const bool is_on_record =
      part > 0 && part <= 8 && event.values != Event::kNone && size_t(event.values + size / part) <= warp.values.size();
  const PeerAccess peers = warp.peers_of(store.event);
  const bool reaches_own = reaches(store, trace_.shape.rank_of(store.block));
  for (const int lane : LanesOf(reaches_own ? event.executed : peers.lanes)) {
    if (has_lane(peers.lanes, lane) && !reaches(store, peers.ranks[lane])) continue;
    const Place place = warp.places[event.places][lane];
    if (place.region != region_ || place.offset < 0 || place.offset + size > int64_t(bytes_.size())) continue;
    std::fill_n(states_.begin() + place.offset, size, is_on_record ? State::stored : State::in_flux);
    for (int64_t i = 0; is_on_record && i < size / part; ++i)
      std::memcpy(&bytes_[place.offset + i * part], &warp.values[event.values + i][lane], part);
  }
}

}  // namespace warploom::analysis
