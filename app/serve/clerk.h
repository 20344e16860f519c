// Each order is carried out by a process of its own, the clerk: `warploom serve --clerk`. So the server itself reads no
// source, and outlives whatever a source does to those who read it. The clerk runs the compilers confined.
#pragma once

#include <string>
#include <string_view>

#include "app/serve/limits.h"
#include "gpu/compile/toolkit.h"
#include "sim/core/progress.h"

namespace warploom::serve {

// Returns the packed answer, which may be a failure. Throws InputError if the clerk gives none, and Cancelled.
std::string ask_clerk(std::string_view order, const Limits& limits, const Progress& progress);

// The clerk's own side: one order from standard input, and its answer to standard output.
void act_as_clerk(const gpu::Toolkit& toolkit);

}  // namespace warploom::serve
