// Says in one sentence what keeps a kernel from being faster.
#pragma once

#include <string>

#include "sim/timing/sm.h"

namespace warploom::timing {

Message what_bounds(const Kernel& kernel, const Sm& slowest, const MemorySystem& memory, const TimingDetail& timing);

}  // namespace warploom::timing
