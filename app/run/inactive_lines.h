// Which lines of a source an #if leaves out. Where that cannot be told with no compiler, a line counts as live.
#pragma once

#include <string_view>
#include <vector>

#include "app/run/sources.h"

namespace warploom::app {

// One answer for each line. `others` has the files that may define macros for this one, and the command line's.
// `architecture` is 90 for sm_90.
std::vector<bool> inactive_lines(std::string_view text, const Sources& others, int architecture);

}  // namespace warploom::app
