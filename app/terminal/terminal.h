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

// While it lives, Ctrl-C or a request to end cancels the work, so that its processes and files are cleared away.
class Interruptible {
 public:
  explicit Interruptible(Progress& progress);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

// The same, and work that takes a while shows how far it is.
class TerminalProgress {
 public:
  explicit TerminalProgress(Language language);
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;

  Progress* get() { return &progress_; }

 private:
  Progress progress_;
  Interruptible interruptible_{progress_};
  std::jthread painter_;
};

}  // namespace warploom::app
