#include "app/course/course.h"

#include <algorithm>
#include <charconv>

#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/scenario/scenario.h"
#include "app/scenario/table.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr int64_t kFormat = 1;
constexpr uint64_t kLargestPlaylist = 1 << 20;

std::vector<ListedLesson> lesson_files() {
  std::vector<ListedLesson> lessons;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(os::data_folder() / "scenarios/", ignored)) {
    const std::string folder = entry.path().parent_path().filename().string();
    int number = 0;
    std::from_chars(folder.data(), folder.data() + folder.size(), number);
    const bool is_at_top = entry.path().parent_path().parent_path().filename() == "scenarios";
    if (number > 0 && is_at_top && entry.path().extension() == ".toml") lessons.push_back({number, entry.path()});
  }
  std::ranges::sort(lessons, {}, &ListedLesson::path);
  return lessons;
}

os::Path find_lesson(Table& table, const os::Path& folder) {
  const toml::node* node = table.find("lesson");
  if (node == nullptr) table.fail("lesson", "key.no_lesson"_id);
  if (node->is_string()) return folder / *table.text("lesson");
  const std::vector<ListedLesson> lessons = lesson_files();
  const auto found = std::ranges::find(lessons, *table.integer("lesson"), &ListedLesson::number);
  if (found == lessons.end()) table.fail("lesson", {"key.bad_lesson"_id, {{"most", lessons.size()}}});
  return found->path;
}

void add_stops(Table& table, const os::Path& folder, std::vector<Playlist::Stop>& stops) {
  const os::Path lesson = find_lesson(table, folder);
  size_t count = 0;
  try {
    count = load_scenario(lesson)->steps.size();
  } catch (const InputError& error) {
    table.fail("lesson", {"key.unusable"_id, {{"problem", error.message}}});
  }
  if (count == 0) table.fail("lesson", "key.no_steps"_id);
  const std::vector<const toml::node*> chosen = table.list("steps");
  for (const toml::node* node : chosen) {
    const int64_t step = table.number_of(*node).whole().value_or(0);
    if (step < 1 || step > int64_t(count))
      table.fail("steps", {"key.out_of_range"_id, {{"least", 1}, {"most", count}}});
    stops.push_back({lesson, size_t(step - 1)});
  }
  for (size_t step = 0; chosen.empty() && step < count; ++step) stops.push_back({lesson, step});
  table.refuse_other_keys();
}

}  // namespace

ListedLesson listed_lesson(int number, const os::Path& path) try {
  if (is_trace_file(path)) return {number, path, {path.stem().string()}};
  if (is_playlist(path)) return {number, path, load_playlist(path).title};
  const std::shared_ptr<const Scenario> scenario = load_scenario(path);
  return {number, path, scenario->titles, scenario->summary, scenario->steps.size()};
} catch (const InputError& error) {
  return {.number = number, .path = path, .title = {path.filename().string()}, .problem = error.message};
}

std::vector<ListedLesson> bundled_lessons() {
  std::vector<ListedLesson> lessons = lesson_files();
  for (ListedLesson& lesson : lessons) lesson = listed_lesson(lesson.number, lesson.path);
  return lessons;
}

bool is_playlist(const os::Path& path) { return lower_case(path.extension().string()) == ".playlist"; }

Playlist load_playlist(const os::Path& path) {
  const toml::table root = parse_toml(path.filename().string(), decode_text(os::read_file(path, kLargestPlaylist)));
  Table table(root, path.filename().string());
  table.require_format(kFormat);
  Playlist playlist{read_words(table, "title")};
  if (playlist.title.empty()) playlist.title = {path.stem().string()};
  for (Table& entry : table.tables("play")) add_stops(entry, path.parent_path(), playlist.stops);
  table.refuse_other_keys();
  if (playlist.stops.empty()) table.fail("play", "key.nothing_to_play"_id);
  return playlist;
}

}  // namespace warploom::app
