// A task is a scenario whose source is the model answer. Its [check] table says what else a
// submission must do. docs/marking.md describes it.
#pragma once

#include "app/scenario/scenario.h"

namespace warploom::app {

struct FigureLimit {
  Expression figure;
  std::optional<Expression> at_least;
  std::optional<Expression> at_most;
  std::string hint;
};

struct Rules {
  std::string starter;               // from the task's folder; may be empty
  std::vector<Settings> settings;    // to try after the task's own
  std::vector<std::string> buffers;  // to compare; empty for all
  bool printed_in_order = false;
  std::vector<FigureLimit> limits;
};

// Empty if there is no [check] table. Throws InputError.
std::optional<Rules> rules_of(const Scenario& task);

// The task with a student's file in place of its source. The result holds neither the model answer nor a
// tile twin. `edits` stand in for files on disk, by their paths from the task's folder. Throws InputError.
std::shared_ptr<const Scenario> with_submission(const Scenario& task, const os::Path& file,
                                                const std::map<std::string, std::string>& edits = {});

}  // namespace warploom::app
