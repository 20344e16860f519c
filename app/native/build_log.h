// A mistake that only nvcc can see: the host uses a __device__ variable as if it were its own. Nothing crashes, since
// the host has a stand-in of the same name.
#pragma once

#include "app/native/build.h"
#include "sim/trace/finding.h"

namespace warploom::runtime {

std::vector<Finding> findings_in_the_log(const Built& built);

}  // namespace warploom::runtime
