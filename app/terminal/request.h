// What the user asked for on the command line. docs/commands.md describes it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/files/trace_file.h"
#include "app/installed/installed.h"
#include "app/run/runner.h"
#include "app/text/language.h"

namespace CLI {
class App;
}

namespace warploom::app {

enum ExitStatus : uint8_t {
  kFine = 0,
  kKernelHasError = 1,
  kBadInput = 2,
  kNoGpu = 3,
  kOurBug = 70,
  kInterrupted = 130
};

struct Request;
using Action = std::function<int(Request&)>;                // returns an exit status
using Describe = std::function<void(CLI::App&, Request&)>;  // adds a program's commands and options

struct Request {
  // Of what is printed for people. The locale has no say, since scripts read some of that too.
  Language terminal_language() const { return language.empty() ? Language::english : choose_language(language); }
  std::string say(const Message& message) const { return message.in(catalogue_of(terminal_language())); }

  std::string language;  // "en" or "zh", from --lang or else WARPLOOM_LANG; empty if there is neither
  std::string command;   // empty to open the window
  Action action;         // empty for the commands that draw
  os::Path file;
  os::Path submission;
  os::Path output;

  std::string model;
  RunOptions run;
  gpu::Compiler::Options compiler = installed_compiler_options();
  gpu::WorkerOptions worker = installed_worker_options();
  uint64_t most_trace_bytes = kLargestTrace;

  bool json = false;
  bool measures = false;
  bool force = false;
  bool looks_beneath = false;
  os::Path save;
  os::Path perfetto;
  os::Path csv;

  std::string kernel;     // for `new`
  std::string parameter;  // for `sweep`
  std::vector<std::string> values;
  std::vector<std::string> program_arguments;  // for `exec`

  std::string view;
  std::string size = "1600x900";
  std::string theme;
  int step = 0;
  bool all_steps = false;
  bool alone = false;
  bool presents = false;
  bool asks = false;
};

// Parses the arguments, calls `perform`, and turns what that throws into a message and an exit status.
int with_request(int count, char** arguments, const Describe& describe, const Action& perform);

}  // namespace warploom::app
