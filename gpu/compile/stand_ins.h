// Headers that kernels include out of habit and NVRTC lacks, and what nvcc gives without being asked.
#pragma once

#include <vector>

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

inline constexpr const char* kPreludeName = "warploom_prelude.h";

// They hold no code, so no instruction is ever credited to one of them.
const std::vector<SourceFile>& stand_in_headers();

}  // namespace warploom::gpu
