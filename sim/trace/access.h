// One memory request as the interpreter shows it to observers, just before it takes effect.
#pragma once

#include "sim/kernel/lowering.h"
#include "sim/ptx/roles.h"
#include "sim/trace/trace.h"

namespace warploom {

// Byte offsets from the start of a region, which is aligned to a cache line.
using Offsets = Lanes<int64_t>;

// A region as it lies in the simulated address space and in the host's memory.
struct Area {
  static constexpr int kOwn = -1;
  uint64_t address = 0;
  uint64_t bytes = 0;
  std::byte* data = nullptr;
  int region = Place::kUnknown;
  ptx::Space space = ptx::Space::global;
  uint32_t lane_stride = 0;  // local memory gives each lane its own copy
  int allocation = -1;       // among the device's
  int peer = kOwn;           // for the shared memory of another block of the cluster, its rank
};

// What stays the same from one execution of a memory instruction to the next.
struct Site {
  int instruction = 0;
  ptx::MemoryUse::Kind kind = ptx::MemoryUse::Kind::load;
  int bytes = 0;
  int machine_bytes = 0;  // after lowering; 0 if the machine makes no request of its own
  bool is_strong = false;
  bool releases = false;              // it carries a fence of its own
  bool is_asynchronous = false;       // it is complete only once the thread has waited for it
  int number = 0;                     // among the kernel's sites
  bool serves_several_turns = false;  // see Lowered
  bool only_contributes = false;      // an atomic that tells its thread nothing, so that it can be done later
};

// How a request's lanes lie round the first. They usually lie as they did the last time at that site.
struct Spread {
  alignas(32) Offsets distances{};  // 0 for lanes that take no part
  LaneMask lanes = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  uint64_t serial = 0;  // for one site, it changes whenever the rest does
  // Each of the other lanes has the same address as the lane before it, or the next.
  LaneMask run_starts = kAllLanes;
};

// The lanes of a request that lie inside one area. Nearly always that is all of them.
struct Access {
  const Site* site = nullptr;
  Area area;
  int warp = 0;
  LaneMask lanes = 0;
  int64_t origin = 0;  // the first lane's offset in the area
  const Spread* spread = nullptr;
  bool is_contiguous = false;         // all 32 lanes, each just after the one before
  bool starts_request = true;         // false if the part before it was in the same space
  const std::byte* stored = nullptr;  // for a store that is not asynchronous, each lane's bytes in turn
  uint32_t frame = 0;                 // where the running function's local memory starts

  bool reaches_machine() const {
    return site->machine_bytes != 0 &&
           (!site->serves_several_turns || leads_its_turns(origin, site->bytes, site->machine_bytes));
  }
  int64_t offset(int lane) const { return origin + spread->distances[lane]; }
  std::byte* at(int lane) const { return area.data + offset(lane) + size_t(lane) * area.lane_stride; }
  int64_t first() const { return origin + spread->lowest; }
  int64_t end() const { return origin + spread->highest + site->bytes; }

  // Calls visit(first, count) for runs of bytes that together are all that the lanes reach.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (LaneMask rest = lanes; rest != 0;) {
      const int first = first_lane(rest);
      const LaneMask run = rest & lanes_below(first_lane(rest & spread->run_starts & ~lane_bit(first)));
      visit(offset(first), offset(std::bit_width(run) - 1) + site->bytes - offset(first));
      rest &= ~run;
    }
  }

  Offsets offsets() const {
    Offsets all;
    for (int lane = 0; lane < kWarpSize; ++lane) all[lane] = offset(lane);
    return all;
  }
};

}  // namespace warploom
