// Talking to a terminal. Users' text cannot drive it: control characters are replaced.
#pragma once

#include <functional>
#include <string_view>
#include <thread>

#include "app/text/language.h"
#include "sim/core/progress.h"

namespace warploom::app {

void print(std::string_view text);
// For JSON and CSV, which have their own escapes.
void print_exactly(std::string_view text);
void print_error(std::string_view message);

// While it lives, Ctrl-C or a request to end cancels the work, so that its processes and files are cleared away.
class Interruptible {
 public:
  explicit Interruptible(Progress& progress);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

// Calls `tick` five times a second until it is stopped, with the seconds since it began.
void keep_ticking(const std::stop_token& stop, const std::function<void(double now)>& tick);

// It is Interruptible, and work that takes a while shows how far it is.
class TerminalProgress {
 public:
  explicit TerminalProgress(Language language, const Message& hint = {});
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;

  Progress* get() { return &progress_; }

 private:
  Progress progress_;
  Interruptible interruptible_{progress_};
  std::jthread painter_;
};

}  // namespace warploom::app
