#include "app/marking/task.h"

#include <algorithm>

#include "app/scenario/table.h"
#include "app/text/suggestion.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr double kDefaultSerialLimit = 8;

std::vector<std::string> read_names(Table& table, std::string_view key) {
  std::vector<std::string> names;
  for (const toml::node* name : table.list(key)) {
    if (!name->is_string()) table.fail(key, "key.not_names"_id);
    names.push_back(name->as_string()->get());
  }
  return names;
}

std::vector<std::string> read_names_among(Table& table, std::string_view key, const std::vector<std::string>& known) {
  std::vector<std::string> names = read_names(table, key);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    table.place_of(*table.find(key))
        .refuse(sentences({{"task.unknown_name"_id, {{"key", key}, {"name", name}, {"names", listed(known)}}},
                           did_you_mean(name, known)}));
  }
  return names;
}

std::vector<Settings> read_all_settings(Table& table, const Scenario& task) {
  std::vector<Settings> all;
  for (Table& settings : table.tables("settings")) all.push_back(read_settings(settings, task));
  return all;
}

std::optional<double> read_positive(Table& table, std::string_view key) {
  const std::optional<Number> number = table.number(key);
  if (number && !(number->real > 0 && number->real < 1e9)) table.fail(key, "key.not_positive"_id);
  return number ? std::optional(number->real) : std::nullopt;
}

bool is_switched_off(Table& table, std::string_view key) {
  const toml::node* node = table.find(key);
  return node != nullptr && node->is_boolean() && !node->as_boolean()->get();
}

FigureLimit read_limit(Table& table) {
  const std::optional<Expression> figure = table.expression("figure");
  const std::optional<Expression> at_least = table.expression("at_least");
  const std::optional<Expression> at_most = table.expression("at_most");
  const std::string hint = table.text("hint").value_or("");
  const std::string name = table.text("name").value_or("");
  table.refuse_other_keys();
  if (!figure) table.fail("figure", "key.no_limit_figure"_id);
  if (!at_least && !at_most) table.fail("figure", "key.no_bound"_id);
  return {*figure, at_least, at_most, hint, name};
}

RubricItem read_item(Table& table, const Scenario& task, const std::vector<FigureLimit>& limits) {
  std::vector<std::string> known{need::kCompiles, need::kOutput, need::kNoErrors, need::kParallel};
  for (const FigureLimit& limit : limits) {
    if (!limit.name.empty()) known.push_back(limit.name);
  }
  RubricItem item{read_words(table, "name"), read_positive(table, "points").value_or(1),
                  read_names_among(table, "needs", known), read_all_settings(table, task)};
  table.refuse_other_keys();
  if (item.name.empty()) table.fail("name", "key.missing"_id);
  return item;
}

ProgramRules read_program(Table table) {
  ProgramRules rules;
  for (const std::string& line : read_names(table, "arguments")) {
    std::vector<std::string>& words = rules.arguments.emplace_back();
    for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
    std::erase(words, "");
  }
  if (rules.arguments.empty()) rules.arguments.emplace_back();
  if (const auto seconds = read_positive(table, "seconds")) rules.cpu_seconds = uint64_t(std::ceil(*seconds));
  if (const auto memory = read_positive(table, "memory")) rules.memory_bytes = uint64_t(std::ceil(*memory)) << 20;
  table.refuse_other_keys();
  return rules;
}

std::vector<FindingKind> read_allowed(Table& check) {
  std::vector<std::string> known;
  for (const FindingTraits& it : finding_kinds()) known.emplace_back(it.name);
  std::vector<FindingKind> kinds;
  for (const std::string& name : read_names_among(check, "allow", known)) kinds.push_back(*finding_kind_named(name));
  return kinds;
}

std::vector<std::string> argument_names(const Plan& plan) {
  std::vector<std::string> names;
  for (const auto* list : {&plan.arguments, &plan.variables}) {
    for (const Argument& argument : *list) {
      names.push_back(argument.name);
      for (const Argument& field : argument.fields) names.push_back(field.name);
    }
  }
  return names;
}

void read_check(Table check, const Scenario& task, Rules& rules) {
  rules.starter = check.text("starter").value_or("");
  std::ranges::replace(rules.starter, '\\', '/');
  rules.printed_in_order = check.flag("printed_in_order").value_or(false);
  rules.settings = read_all_settings(check, task);
  rules.buffers = read_names(check, "buffers");
  rules.allowed = read_allowed(check);
  rules.kept = read_names_among(check, "keep", argument_names(task.main));
  if (check.find("seed") != nullptr) rules.seed = is_switched_off(check, "seed") ? std::nullopt : check.integer("seed");
  if (check.find("serial_limit") != nullptr)
    rules.serial_limit = is_switched_off(check, "serial_limit") ? std::nullopt : read_positive(check, "serial_limit");
  for (Table& table : check.tables("limits")) rules.limits.push_back(read_limit(table));
  for (Table& table : check.tables("rubric")) {
    const RubricItem& item = rules.rubric.emplace_back(read_item(table, task, rules.limits));
    rules.settings.insert(rules.settings.end(), item.settings.begin(), item.settings.end());
  }
  if (const auto program = check.table("program")) rules.program = read_program(*program);
  if (rules.program && !(rules.limits.empty() && rules.settings.empty()))
    check.fail("program", "task.not_for_programs"_id);
  check.refuse_other_keys();
}

}  // namespace

Rules rules_of(const Scenario& task) {
  Rules rules;
  if (task.format > 1) {
    rules.seed = 1;
    rules.serial_limit = kDefaultSerialLimit;
  }
  const toml::table root = parse_toml(task.name, task.text);
  if (const std::optional<Table> check = Table(root, task.name).table("check")) read_check(*check, task, rules);
  const Message whole("marks.whole_task"_id);
  if (rules.rubric.empty()) rules.rubric.push_back({{whole.english(), whole.in(chinese_catalogue())}});
  return rules;
}

}  // namespace warploom::app
