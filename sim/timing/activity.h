// What a block did, as the timing model needs to hear it: where each warp went, and what each of its
// memory requests touched. The interpreter has already decided all of this.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/trace/access.h"

namespace warploom::timing {

struct Request {
  int32_t instruction;
  ptx::Space space;
  uint8_t passes;  // through the banks, or through the constant cache
  uint8_t line_count;
  uint32_t first_line;  // in WarpActivity::lines
  bool is_partial;      // it does not fill the sectors that it touches
};

struct Line {
  uint64_t number : 60;
  uint64_t sectors : 4;
};

// Some of a warp's lanes run through a segment of the kernel's Flow.
struct Visit {
  int32_t segment;
  LaneMask lanes;
  bool operator==(const Visit&) const = default;
};

struct WarpActivity {
  std::vector<Visit> visits;
  std::vector<Request> requests;
  std::vector<Line> lines;

  // `passes` is the request's cost in shared or constant memory.
  void add(const Access& access, int passes);
};

struct BlockActivity {
  uint64_t block = 0;
  bool is_whole = true;  // false if it was too long to keep
  std::vector<WarpActivity> warps;
};

}  // namespace warploom::timing
