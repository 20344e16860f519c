// What a launch lost to branches that split its warps.
#pragma once

#include <map>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// For each branch that split a warp: the issue slots lost after it, in whole warp instructions.
std::map<int, double> divergence_costs(const Kernel& kernel, const Trace& trace);

}  // namespace warploom::analysis
