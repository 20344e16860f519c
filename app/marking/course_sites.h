// The names that Canvas and Moodle give to the files of a download.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warploom::app {

struct SiteName {
  std::string student;
  std::string id;
  std::string file;  // as the student named it, but for a number that Canvas may add; empty for a student's folder
};

// Nothing if neither site would give a file or a folder that name.
std::optional<SiteName> read_site_name(std::string_view name);

// A file that is handed in again becomes "util-1.h", or "util (1).h" in a browser. Canvas may put a UUID in the
// number's place. This gives "util.h".
std::string without_copy_number(const std::string& path);

}  // namespace warploom::app
