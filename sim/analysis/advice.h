// Warnings about a kernel that is correct but wasteful, each with its usual cure.
#pragma once

#include <map>

#include "sim/checks/footprint.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// For each branch that split a warp: the issue slots lost after it, in whole warp instructions.
std::map<int, double> divergence_costs(const Kernel& kernel, const Trace& trace);

// Adds to the trace's findings. Without a footprint, unwritten outputs go unnoticed.
void advise(const Kernel& kernel, const checks::Footprint* footprint, Trace& trace);

}  // namespace warploom::analysis
