// The subroutines that ptxas writes itself. One for a 64-bit integer division is always called. One for a
// floating-point division or root is a detour, taken only by lanes with odd operands.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/sass/graph.h"

namespace warploom::timing {

// One thread's odd operands, in one of its executions of a PTX instruction.
struct Detour {
  int instruction;
  uint32_t execution;  // counted from 0
  bool is_extreme;
};

class Subroutines {
 public:
  Subroutines(const Kernel& kernel, const sass::Graph& graph);

  // The stretches run through for a stretch's call; none if it calls no such subroutine.
  std::span<const int32_t> usual_way(int caller) const;
  // Puts detours into a way that has none. They are in the order in which they happened.
  void add(std::span<const Detour> detours, std::vector<int32_t>& way) const;

 private:
  struct Call {
    int instruction;
    std::vector<int32_t> usual;
    std::vector<int32_t> longest;
  };

  size_t take(int caller, bool is_extreme, std::span<const int32_t> ahead, std::vector<int32_t>& way) const;

  const sass::Graph& graph_;
  std::map<int, Call> calls_;  // by stretch
};

}  // namespace warploom::timing
