#include "app/terminal/wrapping.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kColumns = 100;
constexpr size_t kBytesOfChinese = 3;
constexpr std::string_view kNeverFirst = "，。、；：？！）”,.;:?!)";
constexpr std::string_view kNeverLast = "（“(";

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> all;
  while (!text.empty()) {
    all.push_back(text.substr(0, std::max(std::countl_one(uint8_t(text[0])), 1)));
    text.remove_prefix(all.back().size());
  }
  return all;
}

// Terminals differ over signs such as × and “, so all that is not ASCII is given two columns.
size_t most_columns_of(std::string_view text) {
  size_t columns = 0;
  for (const std::string_view character : characters_of(text)) columns += std::min<size_t>(character.size(), 2);
  return columns;
}

// The parts of a word that must each stay on one line.
std::vector<std::string> unbreakable_parts(std::string_view word) {
  std::vector<std::string> parts(1);
  std::string_view last;
  for (const std::string_view next : characters_of(word)) {
    const bool is_chinese = std::max(last.size(), next.size()) >= kBytesOfChinese;
    if (is_chinese && kNeverLast.find(last) == std::string_view::npos &&
        kNeverFirst.find(next) == std::string_view::npos)
      parts.emplace_back();
    parts.back() += last = next;
  }
  return parts;
}

}  // namespace

std::string wrapped(std::string_view start, std::string_view text, size_t indent) {
  std::string result(start);
  size_t column = most_columns_of(start);
  for (const std::string_view word : split(text, ' ')) {
    bool needs_space = !result.empty() && result.back() != ' ';
    for (const std::string& part : unbreakable_parts(word)) {
      if (column > indent && column + most_columns_of(part) >= kColumns) {
        result += '\n' + std::string(column = indent, ' ');
      } else if (needs_space) {
        result += ' ';
      }
      needs_space = false;
      result += part;
      column += most_columns_of(part);
    }
    ++column;
  }
  return result + '\n';
}

}  // namespace warploom::app
