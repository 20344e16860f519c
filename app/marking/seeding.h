// Further inputs for a task, drawn from a seed. They catch what tidy inputs let through: a number cut down to an
// int, a factor written into the code, an input that is worked out and never read. docs/tasks.md has the rules.
#pragma once

#include "app/marking/task.h"
#include "app/marking/trial.h"

namespace warploom::app {

// Takes the place of some of a job's inputs.
struct SeededInputs {
  std::map<size_t, std::shared_ptr<const std::vector<std::byte>>> buffers;  // by their places in the job
  std::map<size_t, std::string> scalars;

  bool empty() const { return buffers.empty() && scalars.empty(); }
  Job applied_to(Job job) const;
  std::vector<std::string> scalars_in_words(const Job& job) const;  // "a = 2.3125"
};

// `answer` has run on the task's own inputs. A change is made only if the answer still runs well with it.
SeededInputs seed_inputs(const Plan& plan, const Trial& answer, const Rules& rules, uint64_t seed);

}  // namespace warploom::app
