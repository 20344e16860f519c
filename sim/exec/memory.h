// Turns lanes' addresses into host memory, catches the bad ones, and tells the observers.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

// Takes from `lanes` those that lie in one area, or else one lane with a bad address, which is
// reported and gives an access of no lanes. `previous` is the request's earlier part, or empty.
Access locate(Warp& warp, int site, LaneMask& lanes, ptx::Space previous);

inline void tell_of_access(const Warp& warp, const Access& access) {
  const uint32_t listeners = warp.block->audience.of_accesses_to(access.area.space);
  if (listeners != 0 && !static_cast<const MemorySite*>(access.site)->is_silent)
    warp.context->observers.tell(listeners, &Observer::accesses, access);
}

// for_each_part(), where the site's route does not serve.
template <typename Move>
[[gnu::noinline]] LaneMask find_each_part(Warp& warp, int site, LaneMask lanes, Move move) {
  LaneMask served = 0;
  for (ptx::Space previous = ptx::Space::generic; lanes != 0;) {
    const Access access = locate(warp, site, lanes, previous);
    if (access.lanes == 0) continue;
    move(access);
    served |= access.lanes;
    previous = access.area.space;
  }
  return served;
}

// Calls move(access) for each part of the active lanes' request. Returns the lanes that were served.
template <typename Move>
LaneMask for_each_part(Warp& warp, int site, Move move) {
  Route& route = warp.context->routes[site];
  const LaneMask lanes = route.lanes_of(warp);
  const Access* access = route.retrace(warp, lanes);
  if (access == nullptr) [[unlikely]]
    return find_each_part(warp, site, lanes, move);
  tell_of_access(warp, *access);
  move(*access);
  return lanes;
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
