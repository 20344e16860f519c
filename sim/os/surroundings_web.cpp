#include <cstdlib>

#include "sim/os/surroundings.h"

namespace warploom::os {

Path data_folder() { return "/warploom"; }

Path cache_folder() { return data_folder() / "cache"; }

Path settings_folder() { return "/settings"; }

// Emscripten sets LANG to the browser's language.
std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace warploom::os
