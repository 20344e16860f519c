#include "sim/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

#include "sim/core/error.h"
#include "sim/os/descriptor.h"
#include "sim/os/reason.h"
#include "sim/os/surroundings.h"

namespace warploom::os {
namespace {

[[noreturn]] void refuse_to_read(const Path& path, const Message& reason) {
  refuse("system.cannot_read"_id, {{"file", path.string()}, {"reason", reason}});
}

[[noreturn]] void refuse_to_write(const Path& path, const Message& reason) {
  refuse("system.cannot_write"_id, {{"file", path.string()}, {"reason", reason}});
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

std::string read_file(const Path& path, uint64_t most_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) refuse_to_read(path, reason_for());
  if (!S_ISREG(status.st_mode))
    refuse_to_read(path, S_ISDIR(status.st_mode) ? "system.is_a_folder"_id : "system.not_a_plain_file"_id);
  if (uint64_t(status.st_size) > most_bytes) {
    refuse("system.file_too_large"_id, {{"file", path.string()}, {"bytes", status.st_size}, {"most", most_bytes}});
  }
  std::string bytes(status.st_size, '\0');
  for (size_t at = 0; at < bytes.size();) {
    const ssize_t got = ::read(file.get(), &bytes[at], bytes.size() - at);
    if (got < 0 && errno != EINTR) refuse_to_read(path, reason_for());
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
  if (exists && ::access(path.c_str(), W_OK) != 0) refuse_to_write(path, reason_for());
  // A device or a pipe cannot be replaced, and a link should go on pointing where it did.
  const bool in_place = exists && !S_ISREG(old.st_mode);
  const Path target = exists && !in_place ? canonical(path) : path;
  const Path partial = in_place ? path : Path(fmt::format("{}.{}-{}.part", target.string(), ::getpid(), ++serial));
  const Descriptor file(
      ::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666));
  if (file && write_all(file.get(), bytes) &&
      (in_place || (::fsync(file.get()) == 0 && ::rename(partial.c_str(), target.c_str()) == 0)))
    return;
  const Message reason = reason_for();
  if (!in_place) ::unlink(partial.c_str());
  refuse_to_write(path, reason);
}

void mount_folder(const Path& folder, std::string_view name) {
  ::dup2(::open(folder.c_str(), O_RDONLY | O_DIRECTORY), std::stoi(Path(name).parent_path().filename()));
}

ScratchFolder::ScratchFolder() {
  std::string name = Path(environment("TMPDIR").value_or("/tmp")) / "warploom-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    refuse("system.no_scratch_folder"_id, {{"folder", name}, {"reason", reason_for()}});
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace warploom::os
