// A block while it runs, as a debugger sees it: where each thread is, and what it has in its variables.
#pragma once

#include <unordered_map>

#include "app/debug/walk.h"

namespace warploom::debug {

// Thrown where there is no value to show, with the reason.
struct Absent {
  Message why;
};

bool is_local(uint64_t address);
bool is_shared(uint64_t address);

class LiveBlock {
 public:
  LiveBlock(const Listing& listing, const LaunchShape& shape, uint64_t block);

  // What the interpreter tells.
  void before(const Execution& execution);
  void after(const Execution& execution);
  void remember(const Execution& execution);
  void accesses(const Access& access);
  void writes(const Piece& piece);

  uint64_t number() const { return walker.walk().block; }
  bool has_ended(int warp, int lane) const { return !has_lane(warps_[warp].live, lane); }

  // These throw Absent. The bytes are in the thread's own memory or the block's.
  const std::byte* memory(int warp, int lane, uint64_t address, uint64_t bytes) const;
  // `calls` says in which of the thread's calls, as a Round counts them.
  uint64_t value_in(int reg, int warp, int lane, int calls) const;
  const ptx::Location& location_of(int variable, int warp, int lane, int calls) const;

  Walker walker;

 private:
  struct Remembered {
    Lanes<uint64_t> values{};
    LaneMask set = 0;
  };
  using ByCall = std::unordered_map<uint64_t, Remembered>;
  struct WarpMemory {
    Area local;
    std::vector<LaneMask> set;  // by byte
    ByCall registers;
    ByCall locations;  // by variable: which of its own
    LaneMask live = kAllLanes;
  };
  struct SharedMemory {
    Area area;
    std::vector<bool> set;
  };

  void forget(int variable, const Execution& execution, int calls);
  void set_shared(const Area& area, uint64_t first, uint64_t end);

  const Listing& listing_;
  bool has_peers_;
  std::vector<WarpMemory> warps_;
  std::map<uint64_t, SharedMemory> shared_;  // by address
};

}  // namespace warploom::debug
