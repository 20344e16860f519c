// The parts of CUDA that whole programs cannot use, and how to say so in one message.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::runtime {

// Names what is lacking, if that is why the build failed. Otherwise it gives the compiler's own words.
Message explain_failed_build(const std::string& said);

// Such a library is left out of the link, so that only a real use of it is refused.
bool is_nvidias_library(std::string_view name);

}  // namespace warploom::runtime
