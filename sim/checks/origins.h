// Which array each access was meant for, where its address shows that. A thread's local arrays lie side by side, and
// all `extern __shared__` arrays start at one place, so an address alone does not tell them apart.
#pragma once

#include "sim/kernel/kernel.h"

namespace warploom::checks {

struct Origins {
  struct Array {
    int variable;       // for a local array, the one in which the compiler keeps all of its function's
    int64_t start = 0;  // in that variable
    int64_t end = 0;    // where the next starts; 0 for shared memory
  };

  explicit Origins(const Kernel& kernel);

  std::vector<Array> arrays;  // none if the kernel has only one
  std::vector<int> array_of;  // by instruction: -1 if it is not known
};

}  // namespace warploom::checks
