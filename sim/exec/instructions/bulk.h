// What the copies of the tensor memory accelerator have in common.
#pragma once

#include "sim/exec/instructions/combining.h"
#include "sim/exec/phases.h"

namespace warploom::exec {

// How a bulk operation ends, and in which blocks.
struct BulkRoute {
  MemorySite to;
  MemorySite from;
  std::optional<MemorySite> barrier;  // without one it joins its thread's group
  std::optional<Slot> ranks;          // of a multicast: a bit for each block
  Delivery delivery;
};

// Bytes at a generic address, which are in no area if they have been reported as out of bounds.
struct Stretch {
  Area area;
  Extent bytes;

  std::byte* data() const { return area.data + bytes.first; }
  bool is_sound() const { return area.data != nullptr; }
};

// Ends the launch if the address is not a multiple of `alignment`, as a GPU would.
Stretch stretch_at(const Signaller& who, const MemorySite& site, uint64_t address, uint64_t bytes, uint32_t alignment);
// The lanes of each copy that an instruction starts. A copy has one lane, except that ptxas starts a plain store only
// once for all the lanes that give it the same addresses and `others`.
std::vector<LaneMask> starters_of(const Warp& warp, const BulkRoute& route, std::span<const Slot> others);
// The generic addresses that a copy goes to: one, or for a multicast one in each block.
std::vector<uint64_t> destinations_of(const Signaller& who, const BulkRoute& route);
// Tells of an operation whose kind, bytes and footprint are filled in, and leaves it to whatever will await it.
void start_bulk(const Signaller& who, const BulkRoute& route, uint64_t destination, AsyncOperation operation,
                Landing landing);

void decode_bulk_copy(Decoder& decoder);
// The route lacks only its two addresses.
void decode_tensor_copy(Decoder& decoder, BulkRoute route);

}  // namespace warploom::exec
