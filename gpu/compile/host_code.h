// Takes the host's part out of a CUDA source, so that NVRTC can compile the kernels of a whole program.
#pragma once

#include <string>

namespace warploom::gpu {

// Blanks the functions at namespace scope that are not marked for the device. Lines keep their numbers.
std::string without_host_code(const std::string& source);

}  // namespace warploom::gpu
