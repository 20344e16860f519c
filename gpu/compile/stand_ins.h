// Headers that kernels include out of habit and NVRTC lacks, and what nvcc gives without being asked.
#pragma once

#include <vector>

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

inline constexpr const char* kPreludeName = "warploom_prelude.h";

// They hold no code, so no instruction is ever credited to one of them.
const std::vector<SourceFile>& stand_in_headers();

// A cuda.h with the one type of it that kernels use, if they do.
std::vector<SourceFile> driver_header_for(const std::vector<SourceFile>& files);

}  // namespace warploom::gpu
