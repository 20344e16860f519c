#include "sim/core/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace warploom {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = char(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  if (!text.empty()) parts.push_back(text);
  return parts;
}

std::string with_commas(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string listed(std::span<const std::string> names) { return fmt::format("{}", fmt::join(names, ", ")); }

std::string printable(std::string_view text) {
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    // UTF-8 writes the second set of control characters, U+0080 to U+009F, after a 0xc2.
    const bool is_second_set = text[at] == '\xc2' && at + 1 < text.size() && (text[at + 1] & 0xe0) == 0x80;
    const auto c = uint8_t(text[at += is_second_set]);
    const bool control = is_second_set || (std::iscntrl(c) && c != '\n' && c != '\t');
    safe += control ? fmt::format("\\x{:02x}", c) : std::string(1, char(c));
  }
  return safe;
}

}  // namespace warploom
