// Gives a draft the block that was chosen, whole numbers that suit the part that each plays, and a grid that covers
// them.
#pragma once

#include "app/guess/clues.h"

namespace warploom::app {

// Changes only what is a guess. Gives an expression for the number of items that the kernel works on.
std::string settle_dimensions(const Clues& clues, const Choices& choices, Draft& draft);

}  // namespace warploom::app
