// Files and folders.
//
// Only this folder knows the operating system, and its headers do not show which it is. What differs from one system
// to another is in files named NAME_posix.cpp, NAME_windows.cpp or NAME_web.cpp, of which the build takes one kind.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warploom::os {

using Path = std::filesystem::path;

// Throws InputError, with the system's reason, if the file cannot be read or is larger than `most_bytes`.
std::string read_file(const Path& path, uint64_t most_bytes);
std::optional<std::string> read_file_if_there(const Path& path, uint64_t most_bytes);

// The file is either as it was or whole, whatever happens. Throws InputError.
void write_file(const Path& path, std::string_view bytes);

// From now on this process also finds the folder under `name`, which is "/proc/self/fd/NUMBER/".
void mount_folder(const Path& folder, std::string_view name);

// A folder of its own, which goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace warploom::os
