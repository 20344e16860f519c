// What a submission is told.
#pragma once

#include <string>
#include <vector>

#include "app/scenario/number.h"
#include "app/text/language.h"

namespace warploom::app {

// One thing that is wrong.
struct Verdict {
  // Empty for a pass. Otherwise "file", "compile", "launch", "output", "printed", "serial", "figure", "program", or a
  // finding's kind.
  std::string kind;
  Message reason;
  int line = 0;         // of the submission; 0 if no one line is to blame
  Settings settings;    // at which it first failed
  std::string subject;  // the buffer or the limit, if it is about one

  bool passes() const { return kind.empty(); }
  void add(const Message& sentence) { reason = sentences({reason, sentence}); }
};

struct Mark {
  struct Score {
    Words name;
    double points = 0;
    bool is_earned = false;
  };

  std::vector<Verdict> failures;  // each once, however many settings it was met at
  std::vector<Score> scores;      // by the task's rubric
  Message fault;                  // ours or the machine's. The submission then neither passes nor fails

  bool passes() const { return failures.empty() && fault.empty(); }
  const char* result() const { return !fault.empty() ? "unmarked" : passes() ? "pass" : "fail"; }
  // The first failure, or the fault under the kind "unmarked".
  Verdict first() const { return !fault.empty() ? Verdict{"unmarked", fault} : passes() ? Verdict() : failures[0]; }
};

}  // namespace warploom::app
