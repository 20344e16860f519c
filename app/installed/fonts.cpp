#include "app/installed/fonts.h"

#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {

std::optional<os::Path> find_font(std::initializer_list<const char*> names) {
  const os::Path installed = os::kIsWindows ? os::environment("WINDIR").value_or("") + "/Fonts" : "/usr/share/fonts";
  for (const char* name : names) {
    for (const os::Path& folder : {os::data_folder() / "fonts", os::Path(WARPLOOM_BUILD_FONTS), installed}) {
      std::error_code ignored;
      if (is_regular_file(folder / name, ignored)) return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace warploom::app
