// A scenario's parameters, and the ways to set them.
#include "app/scenario/parameter.h"

#include <algorithm>
#include <cmath>

#include "app/text/suggestion.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

bool is_name(std::string_view text) {
  return !text.empty() && text[0] > '9' && std::ranges::all_of(text, is_name_letter);
}

void add_choice(Parameter& parameter, const Table& owner, const std::string& name, const Words& label) {
  if (!is_name(name)) owner.fail(name, "key.bad_choice"_id);
  parameter.choices.push_back(Number::of(std::ssize(parameter.names)));
  parameter.names.push_back(name);
  parameter.choice_labels.push_back(label.empty() ? Words{name} : label);
}

// Numbers in a list, or names in a table that gives their labels.
void read_choices(Table& table, Parameter& parameter) {
  if (const toml::node* node = table.find("choices"); node != nullptr && node->is_table()) {
    Table named = *table.table("choices");
    for (const std::string& name : named.keys()) add_choice(parameter, named, name, read_words(named, name));
    return;
  }
  for (const toml::node* choice : table.list("choices")) parameter.choices.push_back(table.number_of(*choice));
}

Number read_value(Table& table, const std::string& key, const Parameter& parameter) {
  if (parameter.names.empty() || !table.find(key)->is_string()) return *table.number(key);
  const auto found = std::ranges::find(parameter.names, *table.text(key));
  if (found == parameter.names.end()) table.fail(key, {"key.not_among"_id, {{"choices", listed(parameter.names)}}});
  return Number::of(found - parameter.names.begin());
}

}  // namespace

Parameter read_parameter(Table& all, const std::string& name) {
  if (!is_name(name) || name == "i") all.fail(name, "key.bad_parameter"_id);
  if (!all.find(name)->is_table()) return {.name = name, .value = *all.number(name), .label = {name}};
  Table table = *all.table(name);
  Parameter parameter{.name = name,
                      .min = table.number("min"),
                      .step = table.number("step"),
                      .log = table.flag("log").value_or(false),
                      .label = read_words(table, "label")};
  if (parameter.label.empty()) parameter.label = {name};
  if (const toml::node* max = table.find("max"); max != nullptr && max->is_string()) {
    parameter.gpu_max = table.expression_of(*max);
  } else {
    parameter.max = table.number("max");
  }
  read_choices(table, parameter);
  const bool has_value = table.find("value") != nullptr;
  table.refuse_other_keys();
  if (!has_value) table.fail("value", "key.missing"_id);
  parameter.value = read_value(table, "value", parameter);
  if (parameter.min && parameter.max && !(parameter.min->real <= parameter.max->real))
    table.fail("min", "key.over_max"_id);
  if (parameter.step && !(parameter.step->real > 0)) table.fail("step", "key.not_positive"_id);
  if (parameter.log && !(parameter.min && parameter.min->real > 0)) table.fail("log", "key.log_of_zero"_id);
  return parameter;
}

Parameter read_variant_names(Table& variants) {
  Parameter parameter{.name = kVariant, .label = {kVariant, Message("scenario.variant"_id).in(chinese_catalogue())}};
  for (const std::string& name : variants.keys()) {
    Table variant = *variants.table(name);
    add_choice(parameter, variants, name, read_words(variant, "label"));
  }
  if (parameter.names.empty()) variants.place().refuse("scenario.no_variants"_id);
  return parameter;
}

Parameter Parameter::within(const Settings& gpu) const {
  Parameter limited = *this;
  if (!gpu_max) return limited;
  const Number most = gpu_max->evaluate({gpu});
  limited.max = min && min->real > most.real ? *min : most;
  std::erase_if(limited.choices, [&](const Number& choice) { return choice.real > most.real && choice != choices[0]; });
  return limited;
}

Number Parameter::look_up(const Number& setting) const {
  if (names.empty() && !setting.choice.empty())
    refuse("scenario.not_a_number"_id, {{"name", name}, {"text", setting.choice}});
  if (names.empty()) return setting;
  const int64_t index =
      setting.choice.empty() ? setting.whole().value_or(-1) : std::ranges::find(names, setting.choice) - names.begin();
  if (index < 0 || index >= std::ssize(names))
    refuse(sentences({{"scenario.not_a_choice"_id, {{"name", name}, {"choices", listed(names)}}},
                      did_you_mean(setting.choice, names)}));
  return Number::of(index);
}

Number parse_setting(const std::string& text, const Where& place) {
  return is_name(trimmed(text)) ? Number{.choice = std::string(trimmed(text))} : Expression(text, place).evaluate({});
}

Number read_setting(Table& table, const Parameter& parameter) { return read_value(table, parameter.name, parameter); }

Settings read_settings(Table& table, const Scenario& scenario) {
  Settings settings;
  for (const Parameter& parameter : scenario.parameters) {
    if (table.find(parameter.name) != nullptr) settings[parameter.name] = read_setting(table, parameter);
  }
  table.refuse_other_keys();
  return settings;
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
