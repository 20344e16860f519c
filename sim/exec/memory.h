// Turns lanes' addresses into host memory, catches the bad ones, and tells the observers.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

// Takes from `lanes` those that lie in one area, or else one lane with a bad address, which is
// reported and gives an access of no lanes. `previous` is the request's earlier part, or empty.
Access locate(Warp& warp, int site, LaneMask& lanes, ptx::Space previous);

// Calls move(access) for each part of the active lanes' request. Returns the lanes that were served.
template <typename Move>
LaneMask for_each_part(Warp& warp, int site, Move move) {
  LaneMask served = 0;
  ptx::Space previous = ptx::Space::generic;
  for (LaneMask rest = warp.active & warp.mask(warp.context->state.program.sites[site].only); rest != 0;) {
    const Access access = locate(warp, site, rest, previous);
    if (access.lanes == 0) continue;
    move(access);
    served |= access.lanes;
    previous = access.area.space;
  }
  return served;
}

// The short way for a load that has a leader: where its first lane reads, if the leader's findings hold for all of
// its lanes and no one is listening. Otherwise null.
inline const std::byte* follow_leader(const Warp& warp, const AddressPattern& pattern, int64_t offset, int bytes) {
  const Area& area = pattern.area;
  const auto origin = int64_t(pattern.base + offset - area.address);
  const bool is_sound = origin + pattern.lowest >= 0 && origin + pattern.highest + bytes <= int64_t(area.bytes) &&
                        ((pattern.base + offset) & (bytes - 1)) == 0;
  const bool is_simple = pattern.lanes == warp.active && area.lane_stride == 0 && area.peer == Area::kOwn;
  return is_sound && is_simple && warp.block->audience.of_accesses_to(area.space) == 0 ? area.data + origin : nullptr;
}

uint64_t address_of(const Warp& warp, const MemorySite& site, int lane);  // a generic one
Area area_at(const Warp& warp, uint64_t address);                         // that it is in or near
// For an asynchronous operation. Returns false, and reports the first bad byte, unless the site may use them all.
bool check_bytes(const Warp& warp, const MemorySite& site, int lane, const Area& area, uint64_t address,
                 uint64_t bytes);

// One lane's bytes at a generic address, unobserved. Null if they are not all inside one area.
const std::byte* peek(const Warp& warp, int lane, uint64_t address, size_t bytes);

void tell_of_printing(const Warp& warp, int lane, int instruction, uint64_t address, int bytes);

}  // namespace warploom::exec
