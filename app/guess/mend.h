// Makes a guessed launch fit its kernel, by reading the compiled code and trying it in the simulator.
#pragma once

#include "app/guess/draft.h"
#include "app/scenario/scenario.h"
#include "gpu/compile/compiler.h"
#include "sim/device/profile.h"

namespace warploom::app {

// It changes only what the draft marks as a guess. A draft that does not compile comes back as it is, and its run will
// say why. Throws Cancelled.
Draft mended(const Draft& draft, const FileReader& read, const gpu::Compiler& compiler, const Profile& gpu,
             Progress* progress = nullptr);

}  // namespace warploom::app
