// What a lesson's recording keeps of a run. It is fetched and unpacked before the lesson opens, so it must be small.
#pragma once

#include "app/run/run.h"

namespace warploom::app {

// Only the measurements, for the simulation is made again from their code. Each keeps the lanes' steps in the blocks
// that the lesson selects, and in as many others as fit into `detail_bytes`.
Run as_recording(Run run, uint64_t detail_bytes = uint64_t{2} << 20);

}  // namespace warploom::app
