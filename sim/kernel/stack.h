// How much of a thread's stack each function takes on the GPU, where it also saves registers.
#pragma once

#include "sim/kernel/kernel.h"

namespace warploom {

// By function. It is 0 for one whose machine code is not known, as under -G.
std::vector<uint32_t> stack_frames_of(const Kernel& kernel);

}  // namespace warploom
