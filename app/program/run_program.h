// Builds a whole CUDA program and runs it: its host code natively, and its kernels on the simulator.
#pragma once

#include "app/native/serve.h"
#include "app/program/program_trace.h"

namespace warploom::app {

bool has_main(std::string_view source);

// The program can do all that its user can, so this is only ever called at their request.
// Throws InputError if it does not build, and Cancelled if it is stopped while building. One that is stopped
// later gives what it had done. Progress goes to `options.simulation.progress`.
ProgramTrace run_program(const runtime::BuildRequest& request, const runtime::Options& options, const Profile& gpu,
                         const gpu::Compiler& compiler, const runtime::Invocation& invocation = {});

// Builds it again for a real GPU of that architecture, and runs it on this computer's. Throws GpuError too.
MeasuredProgram measure_program(runtime::BuildRequest request, int architecture, const runtime::Record& simulated,
                                const gpu::Toolkit& toolkit, const runtime::Invocation& invocation, Progress* progress);

}  // namespace warploom::app
