// What CUDA 13 removed and much teaching code still uses, told from a compiler's errors.
#pragma once

#include <string_view>
#include <vector>

#include "sim/trace/finding.h"

namespace warploom::runtime {

// A note on today's spelling for each use that client/older brings back. Files are named as the compiler named them.
std::vector<Finding> older_cuda_in(std::string_view errors);

// Says what took the place of something that cannot be brought back, if that is what the errors are about.
Message explain_what_is_gone(std::string_view errors);

}  // namespace warploom::runtime
