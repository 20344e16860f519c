// Where a kernel got a bad pointer from.
#pragma once

#include "app/cuda/keeper.h"

namespace warploom::runtime {

// If the kernel used one, names the argument or the copy that brought it.
void check_pointers(Runtime& runtime, const Ran& ran, const Trace& trace);

}  // namespace warploom::runtime
