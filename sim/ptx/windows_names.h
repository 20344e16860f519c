// Files' names, on their way to and from NVRTC for Windows.
//
// It finds no file whose path is not ASCII. So it runs in the folder of the toolkit's headers, which it then needs no
// path to, and the user's files get other names. What it makes has that folder and a backslash before every name.
#pragma once

#include <string>
#include <string_view>

namespace warploom::ptx {

// What kToolkitMount is on Linux. Nobody would begin the name of their own header this way.
inline constexpr std::string_view kToolkitOnWindows = "./././";

// As in a URL: "é.cu" becomes "%C3%A9.cu".
std::string alias_for_windows(std::string_view name);

// The name that NVRTC for Linux would have written. A path of Linux's stays as it is.
std::string as_named_on_linux(std::string_view path);

}  // namespace warploom::ptx
