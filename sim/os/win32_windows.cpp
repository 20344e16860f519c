#include "sim/os/win32.h"

#include <windows.h>

#include <array>

#include "sim/core/text.h"

namespace warploom::os {

std::wstring wide(std::string_view text) {
  std::wstring units(text.size(), L'\0');
  units.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), int(text.size()), units.data(), int(units.size())));
  return units;
}

std::string narrow(std::wstring_view text) {
  constexpr size_t kMostBytesPerUnit = 3;
  std::string bytes(kMostBytesPerUnit * text.size(), '\0');
  bytes.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), int(text.size()), bytes.data(), int(bytes.size()),
                                     nullptr, nullptr));
  return bytes;
}

Message last_reason() {
  const DWORD error = ::GetLastError();
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "system.no_such_file"_id;
    case ERROR_ACCESS_DENIED: return "system.not_permitted"_id;
    case ERROR_DISK_FULL: return "system.disk_full"_id;
    case ERROR_WRITE_PROTECT: return "system.read_only"_id;
    default: break;
  }
  std::array<wchar_t, 512> words{};
  const DWORD length = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                        words.data(), words.size(), nullptr);
  return Message::as_is(trimmed(narrow({words.data(), length})));
}

Handle::Handle(void* handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}

void Handle::Close::operator()(void* handle) const { ::CloseHandle(handle); }

}  // namespace warploom::os
