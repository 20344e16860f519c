// Warnings about a kernel that is correct but wasteful. Each names the cure that fits its cause, and where no
// change would help, nothing is said.
#pragma once

#include "sim/checks/footprint.h"
#include "sim/costs/examples.h"
#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

// What is known of a launch beside its trace.
struct Observed {
  const Kernel& kernel;
  const Launch& launch;
  const Profile& gpu;
  const costs::Examples& examples;
  const checks::Footprint* footprint;  // without one, unwritten outputs go unnoticed
};

// Adds to the trace's findings.
void advise(const Observed& observed, Trace& trace);

}  // namespace warploom::analysis
