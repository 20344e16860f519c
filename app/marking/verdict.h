// What a submission is told.
#pragma once

#include <string>

#include "app/scenario/number.h"
#include "sim/core/message.h"

namespace warploom::app {

struct Verdict {
  // Empty for a pass. Otherwise "file", "compile", "launch", "output", "printed", "figure", or a finding's kind.
  std::string kind;
  Message reason;
  int line = 0;       // of the submission; 0 if no one line is to blame
  Settings settings;  // at which it failed

  bool passes() const { return kind.empty(); }
  void add(const Message& sentence) { reason = sentences({reason, sentence}); }
};

}  // namespace warploom::app
