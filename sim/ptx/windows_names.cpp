#include "sim/ptx/windows_names.h"

#include <fmt/format.h>

#include <charconv>

#include "sim/ptx/module.h"

namespace warploom::ptx {

std::string alias_for_windows(std::string_view name) {
  std::string alias;
  for (const char letter : name) {
    const bool is_safe = uint8_t(letter) < 0x80 && letter != '\\' && letter != '%';
    alias += is_safe ? std::string{letter} : fmt::format("%{:02X}", uint8_t(letter));
  }
  return alias;
}

std::string as_named_on_linux(std::string_view path) {
  if (path.starts_with('/') || path.find('\\') == std::string_view::npos) return std::string(path);
  const std::string_view alias = path.substr(path.rfind('\\') + 1);
  if (alias.starts_with(kToolkitOnWindows))
    return fmt::format("{}{}", kToolkitMount, alias.substr(kToolkitOnWindows.size()));
  std::string name = "/";
  for (size_t at = 0; at < alias.size(); ++at) {
    auto letter = uint8_t(alias[at]);
    if (letter == '%' && at + 2 < alias.size()) {
      std::from_chars(&alias[at + 1], &alias[at + 1] + 2, letter, 16);
      at += 2;
    }
    name += char(letter);
  }
  return name;
}

}  // namespace warploom::ptx
