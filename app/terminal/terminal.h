// Talking to a terminal. Users' text cannot drive it: control characters are replaced.
#pragma once

#include <string_view>
#include <thread>

#include "app/text/language.h"
#include "sim/core/progress.h"

namespace warploom::app {

void print(std::string_view text);
// For JSON and CSV, which have their own escapes.
void print_exactly(std::string_view text);
void print_error(std::string_view message);

// "simulating 40%", or nothing between stages.
Message describe_progress(const Progress& progress);

// While it lives, Ctrl-C cancels the work, and work that takes a while shows how far it is.
class TerminalProgress {
 public:
  explicit TerminalProgress(Language language);
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;
  ~TerminalProgress();

  Progress* get() { return &progress_; }

 private:
  Progress progress_;
  std::jthread painter_;
};

}  // namespace warploom::app
