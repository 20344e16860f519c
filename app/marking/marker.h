// Marks submissions against a task's model answer, with no GPU. No host code of a submission runs.
#pragma once

#include "app/marking/task.h"
#include "app/marking/trial.h"
#include "app/marking/verdict.h"
#include "app/run/runner.h"

namespace warploom::app {

class Marker {
 public:
  // Runs the model answer at each setting. Throws InputError if the task is at fault, and Cancelled.
  Marker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler, RunOptions options);

  const Rules& rules() const { return rules_; }
  size_t setting_count() const { return expected_.size(); }

  // Any threads may call these at once. All that is wrong with a submission is in its verdict. They throw
  // Cancelled, and gpu::ToolMissing if there is no compiler at all.
  Verdict mark(const Scenario& submission, Progress* progress) const;  // from with_submission()
  Verdict mark_file(const os::Path& file, Progress* progress) const;

  // On as many host threads as the options say.
  std::vector<Verdict> mark_files(const std::vector<os::Path>& files, Progress& progress) const;

 private:
  struct Expected {
    Settings settings;
    std::string varied;  // "n = 1", if the task has several settings
    Trial answer;
    Settings figures;
    uint64_t instruction_budget;
  };

  Expected run_answer(const Settings& settings, const std::string& varied) const;
  Verdict mark_at(const Expected& expected, const Scenario& submission, std::shared_ptr<const Code>& code,
                  Progress* progress) const;
  Verdict judge(const Trial& trial, const Expected& expected) const;

  std::shared_ptr<const Scenario> task_;
  Rules rules_;
  Profile gpu_;
  gpu::Compiler compiler_;
  RunOptions options_;
  std::vector<Expected> expected_;
};

}  // namespace warploom::app
