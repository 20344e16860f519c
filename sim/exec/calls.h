// Calls and returns. Arguments and results are copied between frames of local memory, and each
// lane has its own stack of places to return to.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

// Both park the path's lanes where they go next.
void call_function(Warp& warp, const Path& path);
void leave_function(Warp& warp, const Path& path);

}  // namespace warploom::exec
