// A whole program includes headers that only its host code needs, and that NVRTC lacks or cannot compile.
#pragma once

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

// Headers to give in their place, with what of them the device can use. `files` have had their host code cut.
std::vector<SourceFile> stand_ins_for_host_headers(const std::vector<SourceFile>& files, const Toolkit& toolkit);

}  // namespace warploom::gpu
