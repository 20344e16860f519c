// A site's files travel in bundles. The page fetches the first one as it starts, and any other when it first reads a
// file that is in it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warploom::app {

inline constexpr const char* kFirstBundle = "first.bundle";
inline constexpr const char* kCompiledFolder = "cache";

// Files go by their paths from the data folder.
struct Bundle {
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> later;  // for a file or a whole folder, the address of the bundle that has it

  std::string pack() const;
  // Throws InputError.
  static Bundle unpack(std::string_view bytes);
};

}  // namespace warploom::app
