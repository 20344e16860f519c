// Whether a GPU would accept a launch of a kernel.
#pragma once

#include "sim/device/occupancy.h"
#include "sim/kernel/kernel.h"

namespace warploom {

BlockNeeds needs_of(const Kernel& kernel, const LaunchShape& shape, int carveout = kNoCarveout);

// Throws InputError if it would not. What the PTX declares counts only for a kernel with no machine code.
Occupancy checked_occupancy(const Kernel& kernel, const LaunchShape& shape, const Profile& gpu,
                            uint32_t declared_shared_bytes = 0, int carveout = kNoCarveout);

// The part of that which concerns the cluster.
void require_fitting_cluster(const Kernel& kernel, const Dim3& cluster, const Profile& gpu);

}  // namespace warploom
