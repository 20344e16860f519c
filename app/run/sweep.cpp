#include "app/run/sweep.h"

#include <algorithm>

#include "app/run/figures.h"

namespace warploom::app {

Sweep sweep(const Run& base, const std::string& parameter, const std::vector<Run>& recorded, Runner& runner,
            RunOptions options) {
  const auto declared = std::ranges::find(base.scenario->parameters, parameter, &Parameter::name);
  if (declared == base.scenario->parameters.end())
    refuse("run.no_parameter"_id, {{"file", base.scenario->name}, {"name", parameter}});
  std::vector<Number> values = values_of(declared->within(figures_of(base.gpu)), kPointsInASweep);
  values.push_back(base.settings.at(parameter));
  for (const Run& run : recorded) {
    Settings settings = run.settings;
    const Number value = std::exchange(settings[parameter], base.settings.at(parameter));
    if (settings == base.settings) values.push_back(value);
  }
  std::ranges::sort(values, {}, &Number::real);
  values.erase(std::ranges::unique(values).begin(), values.end());

  Sweep result{parameter};
  options.changes = base.settings;
  options.keeps_detail = options.simulation.checks = false;
  for (const Number& value : values) {
    options.changes[parameter] = value;
    Sweep::Point& point = result.points.emplace_back(options.changes);
    try {
      Run run = runner.simulate(base.scenario, base.gpu, options);
      add_recording(run, recorded);
      if (const auto risk = reason_not_to_measure(run))
        refuse("run.risk_at_line"_id, {{"line", risk->line}, {"problem", risk->message}});
      point.figures = figures_of(run);
    } catch (const InputError& error) {
      point.problem = error.message;
    }
  }
  return result;
}

}  // namespace warploom::app
