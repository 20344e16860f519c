#include "app/marking/task.h"

#include <algorithm>
#include <utility>

#include "app/guess/guess.h"
#include "app/scenario/table.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestSubmission = 1 << 20;

FigureLimit read_limit(Table& table) {
  const std::optional<Expression> figure = table.expression("figure");
  const std::optional<Expression> at_least = table.expression("at_least");
  const std::optional<Expression> at_most = table.expression("at_most");
  const std::string hint = table.text("hint").value_or("");
  table.refuse_other_keys();
  if (!figure) table.fail("figure", "key.no_limit_figure"_id);
  if (!at_least && !at_most) table.fail("figure", "key.no_bound"_id);
  return {*figure, at_least, at_most, hint};
}

bool is_header(const os::Path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".h" || extension == ".hpp" || extension == ".cuh";
}

}  // namespace

std::optional<Rules> rules_of(const Scenario& task) {
  const toml::table root = parse_toml(task.name, task.text);
  std::optional<Table> check = Table(root, task.name).table("check");
  if (!check) return std::nullopt;
  Rules rules{.starter = check->text("starter").value_or(""),
              .printed_in_order = check->flag("printed_in_order").value_or(false)};
  std::ranges::replace(rules.starter, '\\', '/');
  for (Table& table : check->tables("settings")) rules.settings.push_back(read_settings(table, task));
  for (const toml::node* name : check->list("buffers")) {
    if (!name->is_string()) check->fail("buffers", "key.not_names"_id);
    rules.buffers.push_back(name->as_string()->get());
  }
  for (Table& table : check->tables("limits")) rules.limits.push_back(read_limit(table));
  check->refuse_other_keys();
  return rules;
}

std::shared_ptr<const Scenario> with_submission(const Scenario& task, const os::Path& file,
                                                const std::map<std::string, std::string>& edits) {
  const os::Path folder = absolute(task.path).parent_path();
  const os::Path source =
      weakly_canonical(absolute(file).parent_path()).lexically_proximate(weakly_canonical(folder)) / file.filename();
  // A header is the task's if it has one of that name, and otherwise lies beside the submission.
  const FileReader read = [&](const std::string& path) {
    if (edits.contains(path)) return edits.at(path);
    if (path == source.lexically_normal()) return os::read_file(file, kLargestSubmission);
    const os::Path written = os::Path(path).lexically_relative(source.lexically_normal().parent_path());
    const std::string tasks_own = (os::Path(task.main.source).parent_path() / written).lexically_normal();
    if (tasks_own != task.main.source && task.files.contains(tasks_own)) return task.files.at(tasks_own);
    if (!is_header(written)) refuse("task.not_a_header"_id, {{"file", path}});
    return os::read_file(file.parent_path() / written, kLargestSubmission);
  };
  read(source.lexically_normal());  // so that a complaint names the file, and not the scenario below
  const auto sources = parse_scenario(task.name, "grid = 1\nsource = " + app::quoted(source.string()), read);

  auto submission = std::make_shared<Scenario>(task);
  const auto replace_source = [&](Plan& plan) {
    submission->files.erase(std::exchange(plan.source, sources->main.source));
  };
  replace_source(submission->main);
  std::ranges::for_each(submission->main.variants, replace_source);
  if (task.tile) replace_source(*submission->tile);
  submission->tile.reset();
  for (const auto& [path, text] : sources->files) submission->files[path] = text;
  return submission;
}

}  // namespace warploom::app
