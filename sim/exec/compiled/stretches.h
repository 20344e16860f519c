// Runs a stretch's compiled code, once its loads have been checked and observers have heard what they need to.
#pragma once

#include "sim/exec/compiled/hot_code.h"
#include "sim/exec/warp.h"

namespace warploom::exec {

// Returns the first operation that has yet to run, which is the stretch's own first if the interpreter must do it all.
const Op* run_stretch(Warp& warp, const Stretch& stretch, LaneMask lanes);

}  // namespace warploom::exec
