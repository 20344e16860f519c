// Marks whole programs by what they print. This runs each submission's host code, with all the user's rights.
#pragma once

#include "app/marking/submission.h"
#include "app/marking/tally.h"
#include "app/program/run_program.h"
#include "app/run/runner.h"

namespace warploom::app {

class ProgramMarker {
 public:
  // The task must have chosen this. Runs the model answer. Throws InputError if the task is at fault, and Cancelled.
  ProgramMarker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler,
                gpu::Compiler::Options limits, RunOptions options);

  size_t run_count() const { return answers_.size(); }
  // Any threads may call it at once. Throws Cancelled.
  Mark mark(const Submission& submission, Progress* progress) const;

 private:
  Mark run_all(const Scenario& submission, Progress* progress) const;
  ProgramTrace run(const runtime::Built& built, size_t index, Progress* progress) const;
  Judgement judge(const ProgramTrace& trace, const ProgramTrace& answer) const;

  std::shared_ptr<const Scenario> task_;
  Rules rules_;
  Profile gpu_;
  gpu::Compiler compiler_;
  gpu::Compiler::Options limits_;
  RunOptions options_;
  std::vector<ProgramTrace> answers_;
};

}  // namespace warploom::app
