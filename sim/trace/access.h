// One memory request as the interpreter shows it to observers, just before it takes effect.
#pragma once

#include <cstddef>

#include "sim/ptx/roles.h"
#include "sim/trace/trace.h"

namespace warploom {

// Byte offsets from the start of a region, which is aligned to a cache line.
using Offsets = Lanes<int64_t>;

// A region as it lies in the simulated address space and in the host's memory.
struct Area {
  uint64_t address = 0;
  uint64_t bytes = 0;
  std::byte* data = nullptr;
  int region = Place::kUnknown;
  ptx::Space space = ptx::Space::global;
  size_t lane_stride = 0;  // local memory gives each lane its own copy
};

// What stays the same from one execution of a memory instruction to the next.
struct Site {
  int instruction = 0;
  ptx::MemoryUse::Kind kind = ptx::MemoryUse::Kind::load;
  int bytes = 0;
  int machine_bytes = 0;  // after lowering; 0 if the machine makes no request of its own
  bool is_strong = false;
  bool releases = false;  // it carries a fence of its own
};

// The lanes of a request that lie inside one area. Nearly always that is all of them.
struct Access {
  const Site* site = nullptr;
  Area area;
  int warp = 0;
  LaneMask lanes = 0;
  int64_t origin = 0;                 // the first lane's offset in the area
  const Offsets* spread = nullptr;    // each lane's distance from that; 0 for lanes that take no part
  bool is_contiguous = false;         // all 32 lanes, each just after the one before
  const std::byte* stored = nullptr;  // for a store, each lane's bytes in turn

  int64_t offset(int lane) const { return origin + (*spread)[lane]; }
  std::byte* at(int lane) const { return area.data + offset(lane) + lane * area.lane_stride; }
  Offsets offsets() const {
    Offsets all;
    for (int lane = 0; lane < kWarpSize; ++lane) all[lane] = offset(lane);
    return all;
  }
};

}  // namespace warploom
