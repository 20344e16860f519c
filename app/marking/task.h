// A task is a scenario whose source is the model answer. Its [check] table says what else a
// submission must do. docs/tasks.md describes it.
#pragma once

#include "app/scenario/scenario.h"
#include "sim/trace/finding_kind.h"

namespace warploom::app {

struct FigureLimit {
  Expression figure;
  std::optional<Expression> at_least;
  std::optional<Expression> at_most;
  std::string hint;
  std::string name;  // for a rubric to call it by; several may share one
};

// What a rubric can ask for, besides a limit. All but the first include the right output.
namespace need {
inline constexpr const char* kCompiles = "compiles";
inline constexpr const char* kOutput = "output";
inline constexpr const char* kNoErrors = "no_errors";
inline constexpr const char* kParallel = "parallel";
}  // namespace need

struct RubricItem {
  Words name;
  double points = 1;
  std::vector<std::string> needs;  // empty for everything
  std::vector<Settings> settings;  // empty for all
};

// For a task that runs each submission's own main().
struct ProgramRules {
  std::vector<std::vector<std::string>> arguments;  // for each run
  uint64_t cpu_seconds = 10;
  uint64_t memory_bytes = uint64_t{1} << 30;
};

struct Rules {
  std::string starter;               // from the task's folder; may be empty
  std::vector<Settings> settings;    // to try after the task's own
  std::vector<std::string> buffers;  // to compare; empty for all
  bool printed_in_order = false;
  std::vector<FigureLimit> limits;
  std::vector<FindingKind> allowed;
  std::optional<int64_t> seed;    // of further inputs; with none, there are none
  std::vector<std::string> kept;  // the arguments that those leave as they are
  std::optional<double> serial_limit;
  std::vector<RubricItem> rubric;  // never empty
  std::optional<ProgramRules> program;
};

// With no [check] table, these are the defaults of the task's format. Throws InputError.
Rules rules_of(const Scenario& task);

}  // namespace warploom::app
