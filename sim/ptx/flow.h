// The control flow of one kernel and of the functions that it can call.
#pragma once

#include <vector>

#include "sim/core/loops.h"
#include "sim/ptx/module.h"

namespace warploom::ptx {

// Instructions that lanes always run through together: a basic block that also ends at every
// instruction where lanes may wait for others. ("Block" is taken by the thread block.)
struct Segment {
  int first;
  int end;
  int last() const { return end - 1; }
};

struct Flow {
  int kernel = 0;
  std::vector<int> functions;  // the kernel, then every defined function that it can reach
  std::vector<int> variables;  // all that those functions mention
  std::vector<Segment> segments;
  std::vector<std::vector<int>> successors;  // within a function; falling through comes first
  std::vector<int> segment_of;               // by instruction; -1 in functions that cannot be reached
  LoopNest nest;
  std::vector<bool> loop_polls;    // by loop: it may be waiting for another thread
  std::vector<bool> loop_locks;    // and of those, the ones that try for a lock
  std::vector<bool> is_recursive;  // by function

  // Calls visit with the index of every instruction that the kernel can reach.
  template <typename Visit>
  void for_each_instruction(Visit visit) const {
    for (const Segment& segment : segments) {
      for (int i = segment.first; i < segment.end; ++i) visit(i);
    }
  }
};

Flow find_flow(const Module& module, int kernel);

// The instructions that a bra or brx.idx can jump to.
std::vector<int> branch_targets(const Module& module, int instruction);

}  // namespace warploom::ptx
