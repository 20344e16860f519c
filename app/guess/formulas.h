// Reads a kernel's addresses and comparisons out of its PTX, as formulas in its inputs and its threads' indices. By
// then macros, templates and device functions are gone. A loop is read as its first turn.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/guess/draft.h"
#include "app/guess/polynomial.h"
#include "sim/kernel/kernel.h"
#include "sim/ptx/roles.h"

namespace warploom::app {

// The unknowns are scalars, by their names in the draft; special registers, such as "%tid.x"; "&in" for an address;
// "*12" for what instruction 12 loaded; and "?12" for a result of it that is no polynomial.
struct Formula {
  Polynomial value;
  std::set<std::string>
      sources;  // all that has a part in it, in any turn: "n", "%tid.x", "&in", and "*in" for contents
};

inline bool is_scalar_unknown(const std::string& name) { return name.find_first_of("%&*?") != 0; }

struct Formulas {
  struct Access {
    std::string array;
    bool is_shared = false;
    ptx::MemoryUse::Kind kind = ptx::MemoryUse::Kind::load;
    Formula offset;      // in bytes
    std::string result;  // the unknown that a load gives
  };
  struct Comparison {
    Formula left;
    Formula right;
  };

  std::vector<Access> accesses;
  std::vector<Comparison> comparisons;  // of integers
};

Formulas formulas_of(const Kernel& kernel, const Draft& draft);

}  // namespace warploom::app
