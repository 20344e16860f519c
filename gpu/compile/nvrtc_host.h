// Starts warploom-nvrtc for one request. Its answer names files alike on every system, and holds no path of this one.
#pragma once

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

// Throws os::ProcessFailed.
os::Parcel ask_nvrtc_host(os::Parcel request, const Toolkit& toolkit, const Compiler::Options& options,
                          const Progress* progress);

}  // namespace warploom::gpu
