// What host code says of a launch, read from its text. It need not compile, and is never run.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "app/guess/signature.h"
#include "app/scenario/number.h"

namespace warploom::app {

// Sizes and values are a scenario's expressions, over `constants`.
struct HostLaunch {
  std::string template_arguments;
  std::vector<std::string> grid;
  std::vector<std::string> block;
  std::string shared_bytes;
  std::vector<std::string> arguments;  // each buffer's count and each scalar's value; empty where it is not known
  std::vector<std::string> contents;   // the same for the values that are copied to each buffer, with commas
  std::map<std::string, std::string> variables;  // and for those that are copied to variables
  Settings constants;
  std::set<std::string> unknown;  // of the constants, those that we chose
};

// The name before the first <<<, if there is one.
std::string first_launched(std::string_view text);

// Nothing if the kernel is not launched, or its sizes depend on more than arithmetic. A name that the text never
// gives a value is taken for a constant. `takes_any` also accepts a launch by another name.
std::optional<HostLaunch> read_launch(std::string_view text, const Signature& kernel, bool takes_any);

}  // namespace warploom::app
