// What only nvcc can see: CUDA that has been removed, and a host that uses a __device__ variable as if it were its own.
// Nothing crashes then, since the host has a stand-in of the same name.
#pragma once

#include "app/native/build.h"
#include "sim/trace/finding.h"

namespace warploom::runtime {

std::vector<Finding> findings_in_the_log(const Built& built);

}  // namespace warploom::runtime
