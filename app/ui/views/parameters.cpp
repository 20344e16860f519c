#include "app/ui/views/parameters.h"

#include <cmath>
#include <set>

#include "app/run/figures.h"

namespace warploom::ui {

using app::Number;
using app::Parameter;

namespace {

using Names = std::set<std::string>;

void add_names(const std::optional<app::Expression>& expression, Names& names) {
  if (expression) std::ranges::copy(expression->names(), std::inserter(names, names.end()));
}

void add_names(const std::vector<app::Argument>& arguments, Names& names) {
  for (const app::Argument& it : arguments) {
    for (const auto& expression : {it.value, it.count, it.init, it.offset}) add_names(expression, names);
    for (const app::Expression& size : it.shape) add_names(size, names);
    add_names(it.fields, names);
    if (!it.tensor_map) continue;
    add_names(it.tensor_map->swizzle, names);
    for (const auto* sizes :
         {&it.tensor_map->box, &it.tensor_map->shape, &it.tensor_map->strides, &it.tensor_map->steps}) {
      for (const app::Expression& size : *sizes) add_names(size, names);
    }
  }
}

void add_names(const app::Plan& plan, Names& names) {
  for (const app::Expression& size : plan.grid) add_names(size, names);
  for (const app::Expression& size : plan.block) add_names(size, names);
  for (const app::Expression& size : plan.cluster) add_names(size, names);
  for (const auto& [macro, value] : plan.defines) add_names(value, names);
  add_names(plan.shared_bytes, names);
  add_names(plan.max_registers, names);
  add_names(plan.arguments, names);
  add_names(plan.variables, names);
}

}  // namespace

std::vector<Parameter> movable_parameters(const app::Run& run) {
  Names used{app::kVariant};
  add_names(run.scenario->main.at(run.settings), used);
  if (run.scenario->has_twin(run.settings)) add_names(run.scenario->tile->at(run.settings), used);
  std::vector<Parameter> movable;
  for (const Parameter& declared : run.scenario->parameters) {
    if (!used.contains(declared.name)) continue;
    Parameter it = declared.within(app::figures_of(run.gpu));
    if (it.choices.size() > 1 || (it.min && it.max && it.min->real < it.max->real)) movable.push_back(std::move(it));
  }
  return movable;
}

float share_of(const Parameter& parameter, const Number& value) {
  if (parameter.choices.size() > 1) {
    const auto nearest = std::ranges::min_element(
        parameter.choices, {}, [&](const Number& choice) { return std::abs(choice.real - value.real); });
    return float(nearest - parameter.choices.begin()) / float(parameter.choices.size() - 1);
  }
  const auto scaled = [&](double x) { return parameter.log ? std::log(std::max(x, parameter.min->real)) : x; };
  return float(std::clamp(
      (scaled(value.real) - scaled(parameter.min->real)) / (scaled(parameter.max->real) - scaled(parameter.min->real)),
      0.0, 1.0));
}

std::string value_label(const Parameter& parameter, const Number& value, app::Language language) {
  if (value.is_real) return fmt::format("{:.4g}", value.real);
  const auto index = size_t(value.integer);
  if (index >= parameter.names.size()) return value.to_string();
  return parameter.choice_labels[index].empty() ? parameter.names[index] : parameter.choice_labels[index].in(language);
}

}  // namespace warploom::ui
