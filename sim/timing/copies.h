// Where each segment of PTX went in the machine code. ptxas unrolls loops, so a segment may have
// several copies, and one stretch may hold several of them.
#pragma once

#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/sass/graph.h"

namespace warploom::timing {

struct Copy {
  int stretch;
  int count;     // visits to the segment that one pass through the stretch stands for
  int per_turn;  // the same for one turn of the machine's loop round it
};

// By segment. A segment that left no instruction of its own has none.
std::vector<std::vector<Copy>> find_copies(const Kernel& kernel, const sass::Graph& graph);

}  // namespace warploom::timing
