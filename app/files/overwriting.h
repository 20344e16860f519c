// The one guard between a slip of the keyboard and a user's file. Every command asks it before it starts work.
#pragma once

#include <vector>

#include "app/scenario/scenario.h"

namespace warploom::app {

struct Output {
  enum class Kind : uint8_t {
    trace,           // may not replace what a GPU measured
    measured_trace,  // may replace one measured run
    recording,       // may replace any trace
    table,
    json,
    picture,
    page,
    profile,
    new_file,  // may replace nothing
  };

  os::Path path;  // empty if it was not asked for
  Kind kind;
};

// An output may replace only an earlier one of its kind, and never an input or another output. Its folder must be
// there. Throws InputError.
void require_safe_to_write(const std::vector<Output>& outputs, const std::vector<os::Path>& inputs = {});

// A scenario's own file and all that it names. One that came from a trace has none.
std::vector<os::Path> files_of(const Scenario& scenario);

}  // namespace warploom::app
