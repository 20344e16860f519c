// Some instructions, such as wgmma, exist only for a target whose name ends in `a`: sm_90a, and not sm_90.
#pragma once

#include <string_view>

namespace warploom::gpu {

// The source has such an instruction, or asks the preprocessor whether it may.
bool mentions_specific_target(std::string_view source);

// A compiler's complaint would be cured by sm_90a.
bool wants_specific_target(std::string_view complaint);

}  // namespace warploom::gpu
