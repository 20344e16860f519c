// Talking to a terminal. Users' text cannot drive it: control characters are replaced.
#pragma once

#include <string_view>
#include <thread>

#include "sim/core/progress.h"

namespace warploom::app {

void print(std::string_view text);
// For JSON and CSV, which have their own escapes.
void print_exactly(std::string_view text);
void print_error(std::string_view message);

// While it lives, Ctrl-C cancels the work, and work that takes a while shows how far it is.
class TerminalProgress {
 public:
  TerminalProgress();
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;
  ~TerminalProgress();

  Progress* get() { return &progress_; }

 private:
  Progress progress_;
  std::jthread painter_;
};

}  // namespace warploom::app
