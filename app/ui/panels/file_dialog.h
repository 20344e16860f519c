// Asks for a file to open, or for a name to save under.
#pragma once

#include <functional>

#include "app/ui/kit/canvas.h"
#include "sim/os/files.h"

namespace warploom::ui {

class FileDialog {
 public:
  using Take = std::function<void(const os::Path&)>;

  // With a suggested name it saves, and asks before it replaces a file.
  void show(const os::Path& folder, const std::string& suggested_name, Take take);
  void draw(Canvas& canvas);

 private:
  void enter(const os::Path& folder);

  Take take_;
  bool is_saving_ = false;
  bool opens_now_ = false;
  os::Path folder_;
  std::string name_;
  std::vector<std::string> entries_;  // a folder's name ends in a slash
};

}  // namespace warploom::ui
