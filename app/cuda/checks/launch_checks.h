// What a launch that has just run shows about the host's part in it.
#pragma once

#include "app/cuda/keeper.h"

namespace warploom::runtime {

// A finding in a library's code gets the line of the user's that led there. An error is reported at that line too.
void name_the_calling_line(Runtime& runtime, const Ran& ran, Trace& trace);

// Reports reads of what nothing has written, and guards the shared memory that a GPU would still be using.
void follow_uses(Runtime& runtime, const Ran& ran, const Trace& trace, const Ticket& ticket);

// Both report the use of another device's memory with no peer access, which is a fault, and then return false.
bool check_devices(Runtime& runtime, const Ran& ran);
bool check_within_reach(Runtime& runtime, const Buffer& buffer, int device, std::string_view user);

// The error that a GPU would be left with. Unlike the simulator, it does not notice a near miss.
cudaError_t fault_of(const Trace& trace);

}  // namespace warploom::runtime
