// The control flow of a kernel's machine code.
#pragma once

#include <map>
#include <vector>

#include "sim/core/loops.h"
#include "sim/sass/code.h"

namespace warploom::sass {

// Instructions that are entered only at the first and left only at the last.
struct Stretch {
  int first = 0;
  int end = 0;
  int callee = -1;             // the stretch that its last instruction calls
  bool in_subroutine = false;  // it can be reached only by a call
  bool can_exit = false;
};

class Graph {
 public:
  explicit Graph(const Code& code);

  // The shortest ways on from one stretch, counted in instructions.
  struct Ways {
    static constexpr int kNoWay = INT32_MAX;
    std::vector<int> length;
    std::vector<int> previous;
  };
  const Ways& ways_from(int stretch) const;

  std::vector<Stretch> stretches;
  std::vector<int> stretch_of;  // by instruction
  LoopNest nest;

 private:
  std::vector<std::vector<int>> successors_;
  mutable std::map<int, Ways> ways_;
};

}  // namespace warploom::sass
