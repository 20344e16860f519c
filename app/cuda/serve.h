// Runs a program that has been built, and answers its calls until it ends.
#pragma once

#include "app/cuda/build.h"
#include "sim/trace/record.h"

namespace warploom::runtime {

// If the program is stopped, by the user or by something that the simulator cannot do, the record says so.
Record serve(const Built& built, const Options& options, const Profile& gpu, const gpu::Compiler& compiler);

}  // namespace warploom::runtime
