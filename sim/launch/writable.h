// Which allocations a launch looks able to write. The others cannot race, and checking them would
// cost most of the time and memory of a check. It is only a forecast: a write that it misses is noticed.
#pragma once

#include <vector>

#include "sim/device/device.h"
#include "sim/kernel/kernel.h"

namespace warploom::launch {

// By allocation.
std::vector<bool> forecast_writes(const Kernel& kernel, const Launch& launch, const Device& device);

}  // namespace warploom::launch
