#include "app/course/contents.h"

#include "app/scenario/lesson.h"
#include "app/scenario/table.h"
#include "sim/core/error.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestCourseFile = 1 << 20;
constexpr const char* kStarter = "starter.cu";

toml::table read_course_file(const os::Path& path) {
  return parse_toml(path.filename().string(), os::read_file_if_there(path, kLargestCourseFile).value_or(""));
}

// One that cannot be read goes by its folder's name, and says what is wrong when it is opened.
Exercise exercise_named(const std::string& name, int lesson) {
  Exercise exercise{name, os::data_folder() / "scenarios/exercises" / name / "task.toml", {}, lesson};
  try {
    const toml::table root = read_course_file(exercise.task);
    Table table(root, exercise.task.filename().string());
    exercise.title = read_words(table, "title");
  } catch (const InputError&) {
    exercise.title = {name};
  }
  return exercise;
}

}  // namespace

Contents bundled_contents() {
  const toml::table root = read_course_file(os::data_folder() / "assets/course.toml");
  Table table(root, "course.toml");
  // A teacher's site lists what it has.
  Contents contents;
  for (const toml::node* file : table.list("lessons")) {
    contents.lessons.push_back(listed_lesson(int(contents.lessons.size()) + 1,
                                             os::data_folder() / "scenarios" / file->value_or(std::string())));
  }
  if (contents.lessons.empty()) contents.lessons = bundled_lessons();
  for (Table& part : table.tables("parts"))
    contents.parts.push_back({read_words(part, "title"), int(part.integer("first").value_or(0))});
  if (auto exercises = table.table("exercises")) {
    for (const std::string& name : exercises->keys())
      contents.exercises.push_back(exercise_named(name, int(*exercises->integer(name))));
  }
  return contents;
}

os::Path copy_to_work_on(const Exercise& exercise, const os::Path& folder) {
  const os::Path copy = folder / exercise.name;
  std::error_code ignored;
  create_directories(copy, ignored);
  for (const auto& entry : std::filesystem::directory_iterator(exercise.task.parent_path(), ignored)) {
    const os::Path name = entry.path().filename();
    if (name != kStarter || !exists(copy / name, ignored))
      os::write_file(copy / name, os::read_file(entry.path(), kLargestCourseFile));
  }
  return copy / exercise.task.filename();
}

}  // namespace warploom::app
