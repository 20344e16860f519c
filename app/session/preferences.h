// What the window remembers from one start to the next.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/os/files.h"

namespace warploom::app {

// How far the user has got in the course. Lessons and exercises go by their folders' names.
struct Studied {
  std::map<std::string, std::set<int>> steps;  // those that were seen, from 1
  std::set<std::string> exercises;             // those that passed

  bool operator==(const Studied&) const = default;
};

struct Preferences {
  bool is_light = false;
  std::string language;  // empty to follow the locale
  double zoom = 1;
  double source_share = 0.255;  // of the window's width
  int width = 1600;
  int height = 900;
  std::string remote;
  std::vector<std::string> recent;  // the latest first
  Studied studied;

  void note_opened(const os::Path& path);
  bool operator==(const Preferences&) const = default;
};

os::Path preferences_path();

// The defaults if there is no such file. Both throw InputError.
Preferences load_preferences(const os::Path& path);
void save_preferences(const os::Path& path, const Preferences& preferences);

}  // namespace warploom::app
