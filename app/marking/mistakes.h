// What is wrong with a submission, whatever its output.
#pragma once

#include "app/marking/task.h"
#include "app/marking/trial.h"
#include "app/marking/verdict.h"

namespace warploom::app {

// The errors that the task does not allow. `file` is the submission's own.
std::vector<Verdict> mistakes_among(const std::vector<Finding>& findings, const std::string& file, const Rules& rules);
std::vector<Verdict> mistakes_in(const Trial& trial, const Rules& rules);

// Fails if one thread does `limit` times as much as any of the answer's.
Verdict judge_serial_work(const Trial& trial, const Trial& answer, double limit);

// NVRTC has no cuRAND, and only a little of Thrust. Throws InputError if that is why a submission did not compile.
void refuse_if_library_is_missing(const InputError& failure, const std::vector<gpu::SourceFile>& files);

// A verdict for each of the compiler's first few errors.
std::vector<Verdict> compile_failures(const InputError& failure, const std::string& file);

}  // namespace warploom::app
