// One launch of a whole program as an ordinary scenario, with the arguments and the buffers that it really had.
#pragma once

#include "app/program/program_trace.h"

namespace warploom::app {

struct KeptScenario {
  std::shared_ptr<const Scenario> scenario;  // it has no path: its files are in memory
  std::shared_ptr<const Code> code;          // for Runner::adopt(), so that the program's own code is what runs
};

// 0 if it kept none that can be run alone.
uint64_t first_usable_launch(const ProgramTrace& program);

// Throws InputError, with its `problem`, for a launch that cannot be run alone.
KeptScenario scenario_of(const ProgramTrace& trace, const runtime::KeptLaunch& launch);

// Writes the scenario and its files into a folder, which is made if need be, and returns the scenario's path.
// Its source is the program's own if NVRTC can compile that, and otherwise the PTX.
// Throws InputError, before writing anything, rather than change a file that is there.
os::Path save_scenario(const ProgramTrace& trace, const runtime::KeptLaunch& launch, const os::Path& folder,
                       const gpu::Compiler& compiler);

// As the source has them, or numbered if its signature cannot be read.
std::vector<std::string> parameter_names(const std::string& source, const std::string& kernel, size_t count);

}  // namespace warploom::app
