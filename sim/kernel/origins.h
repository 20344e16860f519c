// Which PTX instruction each machine instruction came from. The line table says so, but now and then it
// leaves a row out, and an instruction then seems to come from where the one before it did.
#pragma once

#include <vector>

#include "sim/ptx/flow.h"
#include "sim/sass/code.h"

namespace warploom {

// By machine instruction; -1 for one that came from none.
std::vector<int> origins_of(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code);

}  // namespace warploom
