#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::os {
namespace {

Path xdg_folder(const char* variable, const char* in_home) {
  if (const auto folder = environment(variable); folder && Path(*folder).is_absolute())
    return Path(*folder) / "warploom";
  return Path(environment("HOME").value_or(std::filesystem::temp_directory_path())) / in_home / "warploom";
}

}  // namespace

Path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Path data_folder() { return program_folder().parent_path() / "share" / "warploom"; }

Path cache_folder() {
  const auto chosen = environment("WARPLOOM_CACHE");
  return chosen ? Path(*chosen) : xdg_folder("XDG_CACHE_HOME", ".cache");
}

Path settings_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

Path downloads_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<Path> search_path() {
  const std::string list = environment("PATH").value_or("");
  std::vector<Path> folders;
  for (const Path folder : split(list, ':')) {
    if (folder.is_absolute()) folders.push_back(folder);
  }
  return folders;
}

bool errors_go_to_a_terminal() { return ::isatty(STDERR_FILENO) != 0; }

uint64_t memory_size() {
  const uint64_t installed = uint64_t(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  uint64_t allowed = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> allowed ? std::min(installed, allowed) : installed;
}

}  // namespace warploom::os
