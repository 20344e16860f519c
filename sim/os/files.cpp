#include "sim/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/descriptor.h"

namespace warploom::os {
namespace {

Path xdg_folder(const char* variable, const char* in_home) {
  if (const auto folder = environment(variable); folder && Path(*folder).is_absolute())
    return Path(*folder) / "warploom";
  return Path(environment("HOME").value_or(std::filesystem::temp_directory_path())) / in_home / "warploom";
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::string read_file(const Path& path, uint64_t most_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) refuse("cannot read {}: {}", path.string(), std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    refuse("cannot read {}: it is {}", path.string(), S_ISDIR(status.st_mode) ? "a folder" : "not a plain file");
  if (uint64_t(status.st_size) > most_bytes) {
    refuse("{} has {} bytes, and the limit for such a file is {}", path.string(), with_commas(status.st_size),
           with_commas(most_bytes));
  }
  std::string bytes(status.st_size, '\0');
  for (size_t at = 0; at < bytes.size();) {
    const ssize_t got = ::read(file.get(), &bytes[at], bytes.size() - at);
    if (got < 0 && errno != EINTR) refuse("cannot read {}: {}", path.string(), std::strerror(errno));
    if (got == 0) bytes.resize(at);
    at += std::max<ssize_t>(got, 0);
  }
  return bytes;
}

std::optional<std::string> read_file_if_there(const Path& path, uint64_t most_bytes) {
  std::error_code ignored;
  return is_regular_file(path, ignored) ? std::optional(read_file(path, most_bytes)) : std::nullopt;
}

void write_file(const Path& path, std::string_view bytes) {
  static std::atomic<int> serial = 0;
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  // Replacing a file asks only its folder's permission.
  if (exists && ::access(path.c_str(), W_OK) != 0) refuse("cannot write {}: {}", path.string(), std::strerror(errno));
  // A device or a pipe cannot be replaced, and a link should go on pointing where it did.
  const bool in_place = exists && !S_ISREG(old.st_mode);
  const Path target = exists && !in_place ? canonical(path) : path;
  const Path partial = in_place ? path : Path(fmt::format("{}.{}-{}.part", target.string(), ::getpid(), ++serial));
  const Descriptor file(
      ::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666));
  if (file && write_all(file.get(), bytes) &&
      (in_place || (::fsync(file.get()) == 0 && ::rename(partial.c_str(), target.c_str()) == 0)))
    return;
  const char* reason = std::strerror(errno);
  if (!in_place) ::unlink(partial.c_str());
  refuse("cannot write {}: {}", path.string(), reason);
}

Path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Path data_folder() { return program_folder().parent_path() / "share" / "warploom"; }

Path cache_folder() {
  const auto chosen = environment("WARPLOOM_CACHE");
  return chosen ? Path(*chosen) : xdg_folder("XDG_CACHE_HOME", ".cache");
}

Path settings_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

ScratchFolder::ScratchFolder() {
  std::string name = Path(environment("TMPDIR").value_or("/tmp")) / "warploom-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) refuse("cannot make a temporary folder {}: {}", name, std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace warploom::os
