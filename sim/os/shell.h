// For the few commands that a shell reads: one at the far end of ssh, or one that we print for the user to run.
#pragma once

#include <string>
#include <string_view>

namespace warploom::os {

inline std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace warploom::os
