#include "app/files/opened.h"

#include <algorithm>

#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/installed/installed.h"

namespace warploom::app {

Opened::Opened(const os::Path& path, uint64_t most_trace_bytes, const std::map<std::string, std::string>& edits,
               const std::string& launch) {
  if (is_trace_file(path)) saved = load_runs(path, most_trace_bytes);
  scenario =
      saved.empty() ? load_scenario(path, edits, most_trace_bytes, launch) : with_edits(*saved.front().scenario, edits);
  settings = scenario->settings_with(saved.empty() ? Settings() : saved.front().settings);
}

const Run* Opened::saved_run(const Settings& changes) const {
  Settings wanted = changes;
  wanted.insert(settings.begin(), settings.end());
  const auto found = std::ranges::find(saved, scenario->settings_with(wanted), &Run::settings);
  return found == saved.end() ? nullptr : &*found;
}

Profile Opened::profile(const std::string& model) const {
  if (!model.empty()) return load_profile(model);
  if (!saved.empty() && saved.front().main.simulated) return saved.front().gpu;
  const std::string& own = scenario->model;
  if (own.ends_with(".toml") && !scenario->path.empty())
    return load_profile((scenario->path.parent_path() / own).string());
  return load_profile(own.empty() ? kDefaultModel : own);
}

}  // namespace warploom::app
