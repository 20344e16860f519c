// Runs a compiled kernel of either kind: threads in the simulator, and tiles in the interpreter.
#pragma once

#include "app/workspace/code.h"

namespace warploom::app {

Trace execute(const Job& job, const Code& code, PlacedInputs& placed, const timing::Profile& gpu,
              const exec::Options& options);

}  // namespace warploom::app
