// Any file that Warploom opens: a scenario, a bare source, or a saved trace.
#pragma once

#include "app/run/runner.h"

namespace warploom::app {

struct Opened {
  // `launch` is the text of a scenario for a bare source.
  Opened(const os::Path& path, uint64_t most_trace_bytes, const std::map<std::string, std::string>& edits = {},
         const std::string& launch = "");

  // A trace file's own run at these settings; null if it has none.
  const Run* saved_run(const Settings& changes) const;
  // The model that was asked for, or else the file's own.
  Profile profile(const std::string& model) const;

  std::shared_ptr<const Scenario> scenario;
  std::vector<Run> saved;
  Settings settings;  // as the file has them
};

}  // namespace warploom::app
