#include "app/workspace/opened.h"

#include <algorithm>

#include "app/scenario/profiles.h"
#include "app/workspace/trace_file.h"

namespace warploom::app {

Opened::Opened(const host::Path& path, uint64_t most_trace_bytes, const std::map<std::string, std::string>& edits) {
  if (is_trace_file(path)) saved = load_runs(path, most_trace_bytes);
  scenario = saved.empty() ? load_scenario(path, edits, most_trace_bytes) : with_edits(*saved.front().scenario, edits);
  settings = scenario->settings_with(saved.empty() ? Settings() : saved.front().settings);
}

const Run* Opened::saved_run(const Settings& changes) const {
  Settings wanted = changes;
  wanted.insert(settings.begin(), settings.end());
  const auto found = std::ranges::find(saved, scenario->settings_with(wanted), &Run::settings);
  return found == saved.end() ? nullptr : &*found;
}

timing::Profile Opened::profile(const std::string& model) const {
  if (!model.empty()) return load_profile(model);
  if (!saved.empty() && saved.front().main.simulated) return saved.front().gpu;
  const std::string& own = scenario->model;
  if (own.ends_with(".toml") && !scenario->path.empty()) return load_profile(scenario->path.parent_path() / own);
  return load_profile(own.empty() ? kDefaultModel : own);
}

std::vector<Number> values_of(const Parameter& parameter, int most) {
  if (!parameter.choices.empty()) return parameter.choices;
  if (!parameter.min || !parameter.max) return {parameter.value};
  const double least = parameter.min->real;
  const double span = parameter.max->real - least;
  std::vector<Number> values;
  for (int i = 0; i < most; ++i) {
    const double share = double(i) / (most - 1);
    double value = parameter.log ? least * std::pow(parameter.max->real / least, share) : least + span * share;
    if (parameter.step)
      value = least + parameter.step->real * std::floor((value - least) / parameter.step->real + 1e-9);
    const Number number = parameter.value.is_real ? Number::of_real(value) : Number::of(std::llround(value));
    if (values.empty() || values.back() != number) values.push_back(number);
  }
  return values;
}

}  // namespace warploom::app
