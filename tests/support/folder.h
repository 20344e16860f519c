// A user's folder, for one test. Its name has a space and Chinese in it, as theirs do.
#pragma once

#include "sim/os/files.h"

namespace warploom::test {

class Folder {
 public:
  Folder() { create_directory(os::Path(path(""))); }

  std::string path(const std::string& name) const { return scratch_.path() / "my 作业" / name; }
  std::string read(const std::string& name) const { return os::read_file(path(name), 1 << 30); }
  // Gives the file's path.
  std::string write(const std::string& name, std::string_view bytes) const {
    create_directories(os::Path(path(name)).parent_path());
    os::write_file(path(name), bytes);
    return path(name);
  }

 private:
  os::ScratchFolder scratch_;
};

}  // namespace warploom::test
