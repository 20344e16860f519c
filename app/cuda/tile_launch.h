// A program's launch of a tile kernel.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

// Fills in the journal as a launch of threads does.
Trace interpret_tiles(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal);

// A rough estimate, for a kernel whose threads cannot be simulated.
uint64_t cycles_by_traffic(const Profile& gpu, const TileTraffic& traffic, const Journal& journal);

}  // namespace warploom::runtime
