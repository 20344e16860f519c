#include "sim/os/files.h"

#include <windows.h>

#include <algorithm>
#include <atomic>

#include "sim/core/error.h"
#include "sim/os/win32.h"

namespace warploom::os {
namespace {

constexpr size_t kMostBytesPerCall = 1 << 30;

[[noreturn]] void refuse_to_read(const Path& path, const Message& reason) {
  refuse("system.cannot_read"_id, {{"file", path.string()}, {"reason", reason}});
}

[[noreturn]] void refuse_to_write(const Path& path, const Message& reason) {
  refuse("system.cannot_write"_id, {{"file", path.string()}, {"reason", reason}});
}

// Others may go on editing or replacing the file meanwhile.
Handle open_file(const Path& path, DWORD access, DWORD creation) {
  return Handle(::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, FILE_ATTRIBUTE_NORMAL, nullptr));
}

bool write_all(const Handle& file, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto part = DWORD(std::min(bytes.size(), kMostBytesPerCall));
    if (::WriteFile(file.get(), bytes.data(), part, &written, nullptr) == FALSE) return false;
  }
  return true;
}

std::string name_of_our_own() {
  static std::atomic<int> serial = 0;
  return fmt::format("{}-{}-{}", ::GetCurrentProcessId(), ::GetTickCount(), ++serial);
}

}  // namespace

std::string read_file(const Path& path, uint64_t most_bytes) {
  if (std::error_code ignored; is_directory(path, ignored)) refuse_to_read(path, "system.is_a_folder"_id);
  const Handle file = open_file(path, GENERIC_READ, OPEN_EXISTING);
  if (!file) refuse_to_read(path, last_reason());
  LARGE_INTEGER size{};
  if (::GetFileType(file.get()) != FILE_TYPE_DISK || ::GetFileSizeEx(file.get(), &size) == FALSE)
    refuse_to_read(path, "system.not_a_plain_file"_id);
  if (uint64_t(size.QuadPart) > most_bytes)
    refuse("system.file_too_large"_id, {{"file", path.string()}, {"bytes", size.QuadPart}, {"most", most_bytes}});
  std::string bytes(size.QuadPart, '\0');
  DWORD got = 0;
  for (size_t at = 0; at < bytes.size(); at += got) {
    const auto part = DWORD(std::min(bytes.size() - at, kMostBytesPerCall));
    if (::ReadFile(file.get(), &bytes[at], part, &got, nullptr) == FALSE) refuse_to_read(path, last_reason());
    if (got == 0) bytes.resize(at);
  }
  return bytes;
}

std::optional<std::string> read_file_if_there(const Path& path, uint64_t most_bytes) {
  std::error_code ignored;
  return is_regular_file(path, ignored) ? std::optional(read_file(path, most_bytes)) : std::nullopt;
}

void write_file(const Path& path, std::string_view bytes) {
  // A device, such as NUL, cannot be replaced.
  if (const Handle old = open_file(path, GENERIC_WRITE, OPEN_EXISTING); !old) {
    if (::GetLastError() != ERROR_FILE_NOT_FOUND) refuse_to_write(path, last_reason());
  } else if (::GetFileType(old.get()) != FILE_TYPE_DISK) {
    if (!write_all(old, bytes)) refuse_to_write(path, last_reason());
    return;
  }
  const Path partial = fmt::format("{}.{}.part", path.string(), name_of_our_own());
  const Handle file = open_file(partial, GENERIC_WRITE, CREATE_ALWAYS);
  if (file && write_all(file, bytes) && ::FlushFileBuffers(file.get()) != FALSE &&
      ::MoveFileExW(partial.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING) != FALSE)
    return;
  const Message reason = last_reason();
  ::DeleteFileW(partial.c_str());
  refuse_to_write(path, reason);
}

ScratchFolder::ScratchFolder() {
  std::error_code ignored;
  path_ = std::filesystem::temp_directory_path(ignored) / ("warploom-" + name_of_our_own());
  if (::CreateDirectoryW(path_.c_str(), nullptr) == FALSE) {
    const Message reason = last_reason();
    refuse("system.no_scratch_folder"_id, {{"folder", path_.string()}, {"reason", reason}});
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace warploom::os
