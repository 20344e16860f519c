// What NVRTC is given for a source: its files, our stand-ins for the headers that NVRTC lacks, and the options.
#pragma once

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

os::Parcel nvrtc_request_for(const CompileRequest& request);

}  // namespace warploom::gpu
