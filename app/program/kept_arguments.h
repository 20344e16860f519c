// A kept launch's arguments in a scenario's own words.
#pragma once

#include "app/cuda/arguments.h"
#include "app/program/program_trace.h"

namespace warploom::app {

// The `variables` and `args` keys. The files that they name are added to `files`.
// `names` are the parameters', and are used only if there is one for each. Throws InputError.
std::string write_arguments(const ProgramTrace& trace, const runtime::KeptLaunch& launch,
                            const std::vector<runtime::Parameter>& parameters, const std::vector<std::string>& names,
                            std::map<std::string, std::string>& files);

}  // namespace warploom::app
