// The few ways in which Windows differs that other folders have to allow for.
#pragma once

#include <string>
#include <string_view>

#include "sim/os/files.h"

namespace warploom::os {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

// The file of the program that is called `name`.
inline Path program_in(const Path& folder, std::string_view name) {
  return folder / (std::string(name) + (kIsWindows ? ".exe" : ""));
}

// Only Windows has these two.
void set_up_console();           // for UTF-8, for escape codes, and for lines that end as they do elsewhere
std::string language_of_user();  // such as "zh-CN"

}  // namespace warploom::os
