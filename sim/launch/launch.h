// Runs one kernel launch on the simulated device. This folder is the one place where an interpreter meets its
// observers.
#pragma once

#include "sim/device/profile.h"
#include "sim/launch/options.h"
#include "sim/launch/prepared_kernel.h"
#include "sim/trace/trace.h"

namespace warploom::launch {

// The results are those of blocks run in index order, whatever the options say. A kernel's own
// mistakes are findings. Throws InputError if the GPU would refuse the launch or the kernel uses
// something unsupported, and Cancelled if asked to stop.
Trace simulate(const PreparedKernel& kernel, const Launch& launch, Device& device, const Profile& gpu,
               const Options& options);

}  // namespace warploom::launch
