// PTX keeps a variable as so many bytes. Its declaration in the source says what those bytes are.
#pragma once

#include "app/run/sources.h"
#include "sim/ptx/module.h"

namespace warploom::app {

// Gives each __shared__, __device__ and __constant__ variable its `declared_at`, `element_bytes` and `shape`.
// Each of these that is not certain is left empty. An extern array's first extent is 0.
void read_declarations(ptx::Module& module, const Sources& sources);

}  // namespace warploom::app
