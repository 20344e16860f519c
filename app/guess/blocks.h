// The shapes of block that may suit a kernel.
#pragma once

#include <vector>

#include "app/guess/clues.h"

namespace warploom::app {

Dim3 likeliest_block(const Clues& clues);
// Those that the source's own numbers suggest come first.
std::vector<Dim3> possible_blocks(const Clues& clues);

// No array or tile of the kernel has a size that the block must match.
bool takes_any_block(const Clues& clues);

}  // namespace warploom::app
