// Lessons in order: the course that comes with Warploom, and a teacher's playlists.
#pragma once

#include <string>
#include <vector>

#include "app/text/language.h"
#include "sim/os/files.h"

namespace warploom::app {

struct ListedLesson {
  int number = 0;
  os::Path path;
  Words title;
  Words summary;
  size_t steps = 0;
  Message problem;  // if it cannot be read

  std::string name() const { return path.parent_path().filename().string(); }
};

// A scenario, a trace or a playlist. One that cannot be read goes by its file's name.
ListedLesson listed_lesson(int number, const os::Path& path);
// The scenarios in the numbered folders of scenarios/.
std::vector<ListedLesson> bundled_lessons();

// Steps from several lessons, for one lecture.
struct Playlist {
  struct Stop {
    os::Path lesson;
    size_t step = 0;  // in Scenario::steps
  };

  Words title;
  std::vector<Stop> stops;  // at least one
};

bool is_playlist(const os::Path& path);
// Throws InputError, also for a lesson or a step that does not exist.
Playlist load_playlist(const os::Path& path);

}  // namespace warploom::app
