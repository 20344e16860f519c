// Runs a Tile C++ kernel with no GPU: one block after another, and one whole tile at a time.
#pragma once

#include "sim/launch/launch.h"
#include "sim/tile/module.h"

namespace warploom::tile {

using Sources = std::map<std::string, std::string_view>;  // by file name

// The trace has findings, traffic and tile events. It has no warps and no cycles: which threads do
// the work is the compiler's choice.
Trace interpret(const Module& module, const Function& kernel, const Launch& launch, Device& device,
                const exec::Options& options, const Sources& sources);

}  // namespace warploom::tile
