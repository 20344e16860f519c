// What a launch that has just run shows about the host's part in it.
#pragma once

#include "app/cuda/keeper.h"

namespace warploom::runtime {

// If the kernel used a bad pointer, names the argument that brought it.
void check_pointers(Runtime& runtime, const Ran& ran, const Trace& trace);

// Reports reads of what nothing has written, and guards the shared memory that a GPU would still be using.
void follow_uses(Runtime& runtime, const Ran& ran, const Ticket& ticket);

// The error that a GPU would be left with. Unlike the simulator, it does not notice a near miss.
cudaError_t fault_of(const Trace& trace);

}  // namespace warploom::runtime
