// Emscripten keeps a page's files in memory.
#include <cstdlib>
#include <fstream>

#include "sim/core/error.h"
#include "sim/os/browser.h"
#include "sim/os/files.h"
#include "sim/os/reason.h"
#include "sim/os/surroundings.h"

namespace warploom::os {

// In browser.js
extern "C" void js_download(const char* name, const char* bytes, size_t count);

namespace {

std::function<void(const Path&)> bring_late_file = [](const Path&) {};

bool is_inside(const Path& path, const Path& folder) {
  return absolute(path).lexically_normal().string().starts_with((folder / "").string());
}

}  // namespace

void before_reading(std::function<void(const Path&)> bring) { bring_late_file = std::move(bring); }

std::string read_file(const Path& path, uint64_t most_bytes) {
  bring_late_file(path);
  std::error_code error;
  const uint64_t size = file_size(path, error);
  if (error) {
    const Message reason = is_directory(path) ? "system.is_a_folder"_id : reason_for(error.value());
    refuse("system.cannot_read"_id, {{"file", path.string()}, {"reason", reason}});
  }
  if (size > most_bytes)
    refuse("system.file_too_large"_id, {{"file", path.string()}, {"bytes", size}, {"most", most_bytes}});
  std::string bytes(size, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::optional<std::string> read_file_if_there(const Path& path, uint64_t most_bytes) {
  bring_late_file(path);
  std::error_code ignored;
  return is_regular_file(path, ignored) ? std::optional(read_file(path, most_bytes)) : std::nullopt;
}

void write_quietly(const Path& path, std::string_view bytes) {
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  if (!std::ofstream(path, std::ios::binary).write(bytes.data(), std::streamsize(bytes.size())).flush())
    refuse("system.cannot_write"_id, {{"file", path.string()}, {"reason", reason_for()}});
}

void write_file(const Path& path, std::string_view bytes) {
  write_quietly(path, bytes);
  if (!is_inside(path, settings_folder()) && !is_inside(path, cache_folder()))
    js_download(path.filename().c_str(), bytes.data(), bytes.size());
}

std::string text_from_script(char* text) { return std::unique_ptr<char, decltype(&std::free)>(text, std::free).get(); }

}  // namespace warploom::os
