#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "sim/core/text.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"
#include "sim/os/win32.h"

namespace warploom::os {
namespace {

// APPDATA follows a user from one of a lab's computers to the next. LOCALAPPDATA stays.
Path ours_in(const char* variable) {
  const auto folder = environment(variable);
  return (folder ? Path(*folder) : std::filesystem::temp_directory_path()) / "Warploom";
}

}  // namespace

Path program_folder() {
  constexpr size_t kLongestPath = 32'768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), DWORD(path.size())));
  return Path(path).parent_path();
}

Path data_folder() { return program_folder().parent_path() / "share" / "warploom"; }

Path cache_folder() {
  const auto chosen = environment("WARPLOOM_CACHE");
  return chosen ? Path(*chosen) : downloads_folder() / "cache";
}

Path settings_folder() { return ours_in("APPDATA"); }

Path downloads_folder() { return ours_in("LOCALAPPDATA"); }

std::optional<std::string> environment(const char* name) {
  const wchar_t* value = ::_wgetenv(wide(name).c_str());
  return value != nullptr && *value != L'\0' ? std::optional(narrow(value)) : std::nullopt;
}

std::vector<Path> search_path() {
  const std::string list = environment("PATH").value_or("");
  std::vector<Path> folders;
  for (const Path folder : split(list, ';')) {
    if (folder.is_absolute()) folders.push_back(folder);
  }
  return folders;
}

uint64_t memory_size() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  ::GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

bool errors_go_to_a_terminal() {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE;
}

void set_up_console() {
  for (std::FILE* stream : {stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
  if (DWORD mode = 0; ::GetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE)
    ::SetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  // The console outlives us, and its other programs expect the code page that it had.
  static const UINT before = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { ::SetConsoleOutputCP(before); });
}

std::string language_of_user() {
  std::array<wchar_t, LOCALE_NAME_MAX_LENGTH> name{};
  ::LCIDToLocaleName(::GetUserDefaultUILanguage(), name.data(), name.size(), 0);
  return narrow(name.data());
}

}  // namespace warploom::os
