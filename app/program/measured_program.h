// A whole program's run on a real GPU, as a record like the simulator's, with each call matched to its simulated twin.
#pragma once

#include "app/native/real_gpu.h"
#include "app/program/program_trace.h"

namespace warploom::app {

// A real run does not say at which line a call was made. So the Nth call of a function is taken for the simulated run's
// Nth, and gets its line and label, provided that both runs called that function equally often.
MeasuredProgram match_to(const runtime::Record& simulated, const runtime::Watched& watched);

}  // namespace warploom::app
