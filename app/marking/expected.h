// A task may also say what its buffers should hold. Submissions are held to its model answer, so that is held to this.
#pragma once

#include "app/run/runner.h"

namespace warploom::app {

// Throws InputError if the model answer leaves anything else.
void require_as_expected(const std::shared_ptr<const Scenario>& task, const Settings& settings, const Profile& gpu,
                         const gpu::Compiler& compiler, RunOptions options);

}  // namespace warploom::app
