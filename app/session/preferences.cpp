#include "app/session/preferences.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/scenario/table.h"
#include "app/text/text_file.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr int64_t kFormat = 1;
constexpr size_t kMostRecent = 8;
constexpr uint64_t kLargestFile = 1 << 20;

Studied read_studied(Table& table) {
  Studied studied;
  for (const toml::node* name : table.list("exercises_passed")) studied.exercises.insert(name->value_or(std::string()));
  if (auto lessons = table.table("steps_seen")) {
    for (const std::string& name : lessons->keys()) {
      for (const toml::node* step : lessons->list(name)) studied.steps[name].insert(step->value_or(0));
    }
  }
  return studied;
}

std::string quoted_list(const auto& texts) {
  std::vector<std::string> each;
  each.reserve(texts.size());
  for (const std::string& text : texts) each.push_back(app::quoted(text));
  return fmt::format("[{}]", listed(each));
}

std::string to_toml(const Studied& studied) {
  std::string text = fmt::format("exercises_passed = {}\n\n[steps_seen]\n", quoted_list(studied.exercises));
  for (const auto& [lesson, steps] : studied.steps)
    text += fmt::format("{} = [{}]\n", app::quoted(lesson), fmt::join(steps, ", "));
  return text;
}

}  // namespace

void Preferences::note_opened(const os::Path& path) {
  std::error_code ignored;
  const std::string whole = absolute(path, ignored).lexically_normal().string();
  // TOML can hold only UTF-8.
  if (decode_text(whole) != whole) return;
  std::erase(recent, whole);
  recent.insert(recent.begin(), whole);
  recent.resize(std::min(recent.size(), kMostRecent));
}

os::Path preferences_path() { return os::settings_folder() / "window.toml"; }

Preferences load_preferences(const os::Path& path) {
  Preferences it;
  const toml::table root =
      parse_toml(path.string(), decode_text(os::read_file_if_there(path, kLargestFile).value_or("")));
  Table table(root, path.string());
  table.require_format(kFormat);
  const auto read = [&]<typename T>(const char* key, T& value, double least, double most) {
    if (const auto number = table.number(key); number && number->real >= least && number->real <= most)
      value = T(number->real);
  };
  read("zoom", it.zoom, 0.5, 3);
  read("source_share", it.source_share, 0.1, 0.7);
  read("width", it.width, 200, 16384);
  read("height", it.height, 200, 16384);
  it.is_light = table.flag("light").value_or(false);
  it.language = table.text("language").value_or("");
  it.remote = table.text("remote").value_or("");
  for (const toml::node* file : table.list("recent")) it.recent.push_back(file->value_or(std::string()));
  it.studied = read_studied(table);
  return it;
}

void save_preferences(const os::Path& path, const Preferences& it) {
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  os::write_file(path, fmt::format("format = {}\nlight = {}\nlanguage = {}\nzoom = {}\nsource_share = {}\nwidth = "
                                   "{}\nheight = {}\nremote = {}\nrecent = {}\n{}",
                                   kFormat, it.is_light, app::quoted(it.language), it.zoom, it.source_share, it.width,
                                   it.height, app::quoted(it.remote), quoted_list(it.recent), to_toml(it.studied)));
}

}  // namespace warploom::app
