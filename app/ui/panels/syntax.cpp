#include "app/ui/panels/syntax.h"

#include <algorithm>

#include "sim/core/source_text.h"

namespace warploom::ui {
namespace {

using Parts = std::vector<std::pair<std::string_view, Colour>>;

bool is_keyword(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"auto",   "bool",   "break",    "case",     "char",     "const", "constexpr", "continue",  "do",     "double",
       "else",   "extern", "float",    "for",      "if",       "int",   "long",      "namespace", "return", "short",
       "struct", "switch", "template", "typename", "unsigned", "using", "void",      "volatile",  "while"});
  return std::ranges::binary_search(kWords, word) || (word.starts_with("__") && word.ends_with("__"));
}

void add_words(std::string_view code, const Theme& theme, Parts& parts) {
  while (!code.empty()) {
    const std::string_view word(code.begin(), std::ranges::find(code, !is_name_letter(code[0]), is_name_letter));
    const bool is_index = word.ends_with("Idx") || word.ends_with("Dim");
    parts.emplace_back(word, is_keyword(word)                   ? theme.blue
                             : is_index                         ? theme.green
                             : word[0] >= '0' && word[0] <= '9' ? theme.pink
                                                                : theme.text);
    code.remove_prefix(word.size());
  }
}

}  // namespace

Parts coloured(std::string_view line, const Theme& theme) {
  Parts parts;
  for (const TextRun& run : runs_of(line)) {
    const std::string_view text = line.substr(run.first, run.end - run.first);
    if (run.kind == TextRun::Kind::code) {
      add_words(text, theme, parts);
    } else {
      parts.emplace_back(text, run.kind == TextRun::Kind::literal ? theme.green : theme.dim);
    }
  }
  return parts;
}

Parts coloured_instruction(std::string_view line, const Theme& theme) {
  const size_t start = line.starts_with('@') ? std::min(line.find(' '), line.size()) : 0;
  const size_t end = std::min(line.find(' ', start + 1), line.size());
  Parts parts{{line.substr(0, start), theme.orange}, {line.substr(start, end - start), theme.blue}};
  add_words(line.substr(end), theme, parts);
  return parts;
}

}  // namespace warploom::ui
