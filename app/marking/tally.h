// Gathers how a submission did on each of a task's runs, and turns that into a mark.
#pragma once

#include <set>

#include "app/marking/task.h"
#include "app/marking/verdict.h"

namespace warploom::app {

// Of one run.
struct Judgement {
  std::vector<Verdict> failures;
  std::set<std::string> unmet;  // what a rubric could ask for. Without the right output, only "compiles" is met
};

class Tally {
 public:
  // `overrides` are the settings that the command line gave.
  Tally(const Scenario& task, const Rules& rules, const Settings& overrides)
      : task_(task), rules_(rules), overrides_(overrides) {}

  // A failure that an earlier run had is not listed again.
  void add(const Settings& settings, Judgement judgement);
  bool has(const std::string& kind, const std::string& subject) const;
  Mark mark() const;

 private:
  bool earns(const RubricItem& item) const;

  const Scenario& task_;
  const Rules& rules_;
  const Settings& overrides_;
  std::vector<std::pair<Settings, Judgement>> runs_;
  std::vector<Verdict> failures_;
};

// For a submission that could not be run at all.
Mark failed(std::vector<Verdict> failures, const Rules& rules);

}  // namespace warploom::app
