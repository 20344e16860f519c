// A child process with limits, for work that can hang or crash. It is ended when this goes.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "sim/core/progress.h"
#include "sim/os/files.h"

namespace warploom::os {

struct ProcessFailed : std::runtime_error {
  enum class Why : uint8_t { timed_out, out_of_cpu_time, ended };
  ProcessFailed(Why reason, Message said) : std::runtime_error(said.english()), why(reason), message(std::move(said)) {}
  Why why;
  Message message;
};

class Process {
 public:
  struct Options {
    uint64_t memory_bytes = 0;             // 0 for no limit
    Path folder;                           // to start in
    std::vector<std::string> environment;  // "NAME=value" sets a variable, and "NAME" removes it
    const Progress* progress = nullptr;
    Path library_folder;  // where it looks first for shared libraries
    // Time at work, which a busy machine does not use up; 0 for no limit. One that stalls is given far longer.
    double cpu_seconds = 0;
    // On Linux: if there are any, it can open only these, the standard libraries, and what is in `folder`.
    std::vector<Path> confined_to;
  };

  // No shell is involved. The program is looked for on the PATH if its name has no slash.
  Process(const std::vector<std::string>& command, const Options& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // What follows must be done within this time, or throws ProcessFailed.
  void allow(std::chrono::duration<double> time);

  void write(std::string_view bytes);
  std::string read(size_t bytes);

  struct Ending {
    int status;  // 128 plus the signal, if one ended it
    std::string output;
    std::string errors;
  };
  Ending wait();

 private:
  struct Child;
  [[noreturn]] void fail_at_end();

  std::unique_ptr<Child> child_;
};

// How long to wait by the clock for work that may use this much processor time.
inline std::chrono::duration<double> patience_for(double cpu_seconds) {
  return std::chrono::duration<double>(60 + 30 * cpu_seconds);
}

// Replaces this process.
[[noreturn]] void become(const std::vector<std::string>& command);

}  // namespace warploom::os
