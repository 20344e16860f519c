// A slip of ptxas 13.4 that shows in results. It takes the result of cvt.sat.s16 to have zeros above its 16 bits, and
// so leaves out a later extension with zeros. The hardware puts copies of the sign there.
#pragma once

#include "sim/kernel/kernel.h"

namespace warploom {

// True for a cvt from u16 that the machine code leaves out in this way.
bool is_lost_extension(const Kernel& kernel, int instruction);

}  // namespace warploom
