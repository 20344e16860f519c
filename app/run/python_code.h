// Python's kernels are compiled only as their script runs, and opening a scenario never runs host code. So a scenario
// whose source is `job.py` has what that compiled to beside it, in `job.py.compiled`.
#pragma once

#include "app/run/code.h"
#include "app/scenario/python_source.h"

namespace warploom::app {

// That file's text, for code that was made from this source.
std::string as_compiled_file(const Code& code, std::string_view source);

// Throws InputError if the file is missing or damaged, or the source has changed since.
gpu::Compiled read_compiled_file(const gpu::CompileRequest& request, const gpu::Compiler& compiler, Progress* progress);

}  // namespace warploom::app
