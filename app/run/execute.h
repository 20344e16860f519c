// Runs a compiled kernel of either kind: threads in the simulator, and tiles in the interpreter.
#pragma once

#include "app/run/code.h"
#include "sim/launch/options.h"

namespace warploom::app {

Trace execute(const Job& job, const Code& code, PlacedInputs& placed, const Profile& gpu,
              const launch::Options& options);

}  // namespace warploom::app
