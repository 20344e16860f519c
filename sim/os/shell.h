// For the few commands that a shell reads: one at the far end of ssh, or one that we print for the user to run.
#pragma once

#include <string>
#include <string_view>

#include "sim/os/system.h"

namespace warploom::os {

inline std::string quoted_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

// PowerShell and the Command Prompt agree only on double quotes, which no path on Windows can hold.
inline std::string quoted_for_user(const std::string& word) {
  return kIsWindows ? '"' + word + '"' : quoted_for_shell(word);
}

}  // namespace warploom::os
