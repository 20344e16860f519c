// What one operation on a tile became, among the threads that the tile compiler made of its kernel.
#pragma once

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// All the times that the block's warps ran one form of instruction for the operation.
struct LoweredPart {
  enum class Kind : uint8_t { access, copy, product };

  Kind kind = Kind::access;
  std::string spelling;
  int count = 0;
  int warp = 0;  // the first to
  int event = 0;
};

// A load or store became the accesses and copies that touch its elements. A block's matrix instructions are shared in
// order among its multiplies. Other operations are not followed, and neither is a block that `threads` lacks.
std::vector<LoweredPart> parts_of(const Trace& tiles, const BlockDetail& tile_block, int event, const Kernel& kernel,
                                  const Trace& threads);

}  // namespace warploom::analysis
