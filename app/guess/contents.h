// Fills each buffer with what the kernel seems to take it for: offsets, indices, text, sorted numbers, marks or data.
#pragma once

#include <vector>

#include "app/guess/clues.h"
#include "app/guess/tryout.h"

namespace warploom::app {

// Changes only what is a guess. `items` is an expression for the number of rows, vertices or the like.
Proposal with_contents(const Clues& clues, const Choices& choices, Draft draft, const std::string& items);

// What to try if the kernel does nothing with the first choice, or fails on it.
std::vector<std::string> other_contents(const Draft::Argument& buffer, const Usage::Array& use);

// Once its shape is known, a buffer of pixels can be given a picture.
void paint_if_pixels(Draft::Argument& buffer, const Usage::Array& use);

}  // namespace warploom::app
