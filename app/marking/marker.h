// Marks submissions against a task's model answer, with no GPU. No host code of a submission runs.
#pragma once

#include "app/marking/seeding.h"
#include "app/marking/submission.h"
#include "app/marking/tally.h"
#include "app/run/runner.h"

namespace warploom::app {

class Marker {
 public:
  // Runs the model answer at each setting. Throws InputError if the task is at fault, and Cancelled.
  Marker(std::shared_ptr<const Scenario> task, Profile gpu, gpu::Compiler compiler, RunOptions options);

  const Scenario& task() const { return *task_; }
  const Rules& rules() const { return rules_; }
  size_t setting_count() const { return setting_count_; }
  const Settings& first_settings() const { return expected_.front().settings; }
  // The model answer's, at each setting.
  std::vector<const Trial*> answers() const;

  // Any threads may call these at once. All that is wrong with a submission is in its mark. They throw
  // Cancelled, and gpu::ToolMissing if there is no compiler at all.
  Mark mark(const Scenario& submission, Progress* progress) const;  // from with_submission()
  Mark mark(const Submission& submission, Progress* progress) const;
  Verdict mark_file(const os::Path& file, Progress* progress) const {
    return mark(read_submission(file), progress).first();
  }

  // Throws InputError.
  std::shared_ptr<const Code> compiled(const Scenario& submission, const Settings& settings, Progress* progress) const;

 private:
  struct Expected {
    Settings settings;
    Message occasion;  // "With n = 1: {reason}", if there is anything to say
    SeededInputs inputs;
    Trial answer;
    Settings figures;
    uint64_t instruction_budget;
  };

  Expected run_answer(const Settings& settings) const;
  void add_seeded_runs();
  Job job_for(const Scenario& submission, const Settings& settings) const;
  Mark run_all(const Scenario& submission, Progress* progress) const;
  Judgement run_once(const Expected& expected, const Job& job, const std::shared_ptr<const Code>& code,
                     const Tally& so_far, Progress* progress) const;
  Judgement judge(const Trial& trial, const Expected& expected, const Tally& so_far) const;
  void judge_efficiency(const Trial& trial, const Expected& expected, Judgement& judgement) const;

  std::shared_ptr<const Scenario> task_;
  Rules rules_;
  Profile gpu_;
  gpu::Compiler compiler_;
  RunOptions options_;
  std::vector<Expected> expected_;  // each setting with the task's own inputs, and then with seeded ones
  size_t setting_count_ = 0;
};

// Calls `work` for each index below `count`, on several host threads. Throws what that throws.
void share_out(size_t count, int threads, Progress& progress, const std::function<void(size_t, Progress*)>& work);

}  // namespace warploom::app
