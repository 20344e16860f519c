// Just enough knowledge of C++ text to find one's way in it without a compiler.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warploom {

struct TextRun {
  enum class Kind : uint8_t { code, comment, literal, directive };
  Kind kind;
  size_t first;
  size_t end;
};

// Cuts the whole text into runs.
std::vector<TextRun> runs_of(std::string_view source);

// The text with all but its code turned into spaces. Everything keeps its place.
std::string only_code(std::string_view source);

// The bracket that closes the one at `open`, or npos.
size_t closing_bracket(std::string_view code, size_t open);

// Cuts at the commas that stand outside all brackets, angle brackets too.
std::vector<std::string_view> split_list(std::string_view code);

inline bool is_name_letter(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

}  // namespace warploom
