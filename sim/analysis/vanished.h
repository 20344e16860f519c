// Finds the lines of a kernel that the compiler optimised away, so that no one looks for them in vain.
#pragma once

#include <string_view>
#include <vector>

#include "sim/kernel/kernel.h"
#include "sim/trace/finding.h"

namespace warploom::analysis {

// Notes on the source file that holds the kernel, whose name and text are given.
std::vector<Finding> find_vanished_lines(const Kernel& kernel, const std::string& file, std::string_view text);

}  // namespace warploom::analysis
