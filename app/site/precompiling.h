// Compiles all that the window could ask for while it shows a file, so that a page with no compiler can show it too.
#pragma once

#include "app/run/runner.h"

namespace warploom::app {

// For one GPU: every variant and every position of the sliders, optimised and as written, with its machine code's
// listing and the debugger's code. It is all left in the compiler's cache. What does not compile is passed over.
// Throws gpu::ToolMissing, and InputError if the sliders make too many programs.
void precompile(const os::Path& file, const Profile& gpu, const gpu::Compiler& compiler, Progress* progress);

}  // namespace warploom::app
