#include <windows.h>

#include "sim/os/library.h"
#include "sim/os/win32.h"

namespace warploom::os {

// Never from the current folder, which may hold a stranger's files.
Library::Library(const std::string& name)
    : handle_(::LoadLibraryExW(wide(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ != nullptr) return;
  const Message reason = last_reason();
  refuse("system.cannot_read"_id, {{"file", name}, {"reason", reason}});
}

void* Library::address_of(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace warploom::os
