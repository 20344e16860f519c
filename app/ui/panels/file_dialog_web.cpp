// A browser has its own ways to open and to save, so nothing is drawn.
#include <fmt/format.h>

#include "app/ui/panels/file_dialog.h"

namespace warploom::ui {

// In window_web.js. What is chosen arrives as if it had been dropped on the window.
extern "C" void js_choose_files();

void FileDialog::show(const os::Path& /*folder*/, const std::string& suggested_name, Take take) {
  if (suggested_name.empty()) return js_choose_files();
  take_ = std::move(take);
  name_ = suggested_name;
}

// What is written is downloaded. Each has a folder of its own, so that none replaces another.
void FileDialog::draw(Canvas& /*canvas*/) {
  static int downloads = 0;
  if (!take_) return;
  folder_ = fmt::format("/downloads/{}", ++downloads);
  create_directories(folder_);
  std::exchange(take_, nullptr)(folder_ / name_);
}

}  // namespace warploom::ui
