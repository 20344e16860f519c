// What a site has to show: its files, as the page will find them in its data folder.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/os/files.h"

namespace warploom::app {

struct Shelf {
  std::map<std::string, std::string> files;
  std::vector<os::Path> shown;  // the scenarios and traces among them, as they are on this machine

  // Both throw InputError.
  static Shelf of_the_course();
  // Each is a scenario, a trace, a playlist, or a folder of them.
  static Shelf of(const std::vector<os::Path>& chosen);
};

}  // namespace warploom::app
