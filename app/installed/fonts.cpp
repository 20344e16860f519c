#include "app/installed/fonts.h"

#include "sim/os/surroundings.h"

namespace warploom::app {

std::optional<os::Path> find_font(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    for (const os::Path& folder :
         {os::data_folder() / "fonts", os::Path(WARPLOOM_BUILD_FONTS), os::Path("/usr/share/fonts")}) {
      std::error_code ignored;
      if (is_regular_file(folder / name, ignored)) return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace warploom::app
