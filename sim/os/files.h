// Files and folders. With process.h and library.h, this is all that knows the operating system.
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

Path program_folder();  // of the running executable
Path data_folder();     // holds assets/, scenarios/ and shaders/
Path cache_folder();
Path settings_folder();

std::optional<std::string> environment(const char* name);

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
