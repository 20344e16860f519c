// A launch of a Tile C++ kernel in a whole program.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

// Fills in the journal as a kernel of threads does. The interpreter knows no cycles, so the trace's are an estimate
// from the bytes that its tiles moved.
Trace run_tiles(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal);

}  // namespace warploom::runtime
