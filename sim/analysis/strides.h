// How the addresses in one array move: from thread to thread, from block to block, and as a thread goes on.
// Each figure is a number of elements, with no sign. It is 0 where addresses stay, or where most threads do not agree.
#pragma once

#include <array>
#include <set>

#include "sim/trace/trace.h"

namespace warploom::analysis {

struct Strides {
  std::array<int64_t, 3> thread{};  // for a step of threadIdx.x, y and z
  std::array<int64_t, 3> block{};
  int64_t fold = 0;         // from one run of threads to the next, where a kernel cuts threadIdx.x into rows by itself
  std::set<int64_t> steps;  // from one access of a thread to its next
};

Strides strides_in(const Trace& trace, int region);

}  // namespace warploom::analysis
