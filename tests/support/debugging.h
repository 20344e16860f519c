// Short ways to debug a few lines of CUDA.
#pragma once

#include "app/debug/debugger.h"
#include "tests/support/support.h"

namespace warploom::test {

// `launch` is the scenario's text, all but its `source`.
inline debug::Debugger debugger_of(const std::string& source, const std::string& launch) {
  const auto scenario = scenario_of(source, launch);
  return {{make_job(*scenario, scenario->main, scenario->settings_with({}), false, {}), app::load_profile("h100")},
          runner().compiler(),
          nullptr};
}

inline std::vector<bool> lines_of(const debug::Debugger& debugger, int line) {
  return debugger.listing().lines_at(debugger.listing().code().file, line);
}

inline std::string shown(const debug::Datum& value) {
  return value.is(debug::Datum::Kind::absent) ? value.why.english() : value.text;
}

}  // namespace warploom::test
