// Tells a loop that works from one that waits for another thread, and from one that can never end.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

inline constexpr uint32_t kTurnsBetweenChecks = 1024;

// Notes that the path starts a loop again. Returns false, with its state set, if others should run first.
bool may_go_round(Warp& warp, Path& path);

// For a loop that holds a barrier: true if the whole block keeps coming back to one state, and
// memory does not change.
bool only_repeats(Block& block);

// For a launch in which nothing that is left can ever go on.
[[noreturn]] void stop_at_hang(Cluster& cluster);

// Ends the launch if the block has used up its instructions, or if the user has asked.
void enforce_limits(Warp& warp, const Path& path);

}  // namespace warploom::exec
