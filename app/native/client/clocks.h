// The program's clocks. They run while its own code does. During a CUDA call they stand still, and then jump by the
// time that the call would take with a real GPU. All times are nanoseconds.
#pragma once

#include <cstdint>

namespace warploom::runtime::client {

// The thread whose turn it is calls these two. The first returns the time since the last call ended.
int64_t stop_clocks();
void restart_clocks(int64_t simulated);

// How far they are behind the machine's.
int64_t lag_of_clocks();

// One that is finer than seconds.
bool has_read_a_clock();

}  // namespace warploom::runtime::client
