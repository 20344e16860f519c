// Runs one launch of a Tile C++ kernel.
#pragma once

#include "sim/launch/options.h"
#include "sim/tile/interpreter.h"

namespace warploom::launch {

// The trace has findings, traffic and tile events. It has no warps and no cycles: which threads do
// the work is the compiler's choice. With no `globals`, the module's variables start afresh.
Trace interpret(const tile::Module& module, const tile::Function& kernel, const Launch& launch, Device& device,
                const Options& options, const tile::Sources& sources, const tile::Globals* globals = nullptr);

}  // namespace warploom::launch
