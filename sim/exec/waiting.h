// Lanes that wait for each other: within a warp for a shuffle or vote, and within a block at a barrier.
// Neither waits for threads that have exited.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

// Returns true, with the path moved on, if its lanes wait for no others. Otherwise it is parked.
bool sync_warp(Warp& warp, Path& path);
// Completes the exchanges whose lanes have now all come. Returns true if there were any.
bool release_warp_syncs(Warp& warp);

// Parks the path, at the barrier or past it.
void arrive_at_barrier(Warp& warp, Path& path);
// Returns true if any barrier was complete.
bool release_barriers(Block& block);

// For a block in which every thread waits for another.
[[noreturn]] void stop_at_deadlock(Block& block);

}  // namespace warploom::exec
