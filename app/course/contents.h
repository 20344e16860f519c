// The course's table of contents: its parts, and the exercises that go with its lessons.
#pragma once

#include <string>
#include <vector>

#include "app/course/course.h"

namespace warploom::app {

struct Exercise {
  std::string name;  // of its folder
  os::Path task;
  Words title;
  int lesson = 0;  // that it follows
};

struct CoursePart {
  Words title;
  int first_lesson = 0;
};

struct Contents {
  std::vector<ListedLesson> lessons;
  std::vector<CoursePart> parts;
  std::vector<Exercise> exercises;
};

// As assets/course.toml arranges what is in scenarios/. Throws InputError.
Contents bundled_contents();

// Copies an exercise into `folder` to be worked on, and gives the copy's task. Work that is there already is kept.
// Throws InputError.
os::Path copy_to_work_on(const Exercise& exercise, const os::Path& folder);

}  // namespace warploom::app
