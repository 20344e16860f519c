#include "sim/core/source_text.h"

#include <algorithm>

#include "sim/core/text.h"

namespace warploom {
namespace {

using Kind = TextRun::Kind;

// Just past the first `last` from `at` on that no backslash hides, or at the line's end.
size_t past_unescaped(std::string_view text, size_t at, char last) {
  while (at < text.size() && text[at] != last && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + (at < text.size() && text[at] != '\n'), text.size());
}

TextRun run_at(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return {Kind::comment, at, past_unescaped(text, at, '\n')};
  if (rest.starts_with("/*")) return {Kind::comment, at, std::min(text.find("*/", at + 2), text.size() - 2) + 2};
  if (rest[0] == '#') return {Kind::directive, at, past_unescaped(text, at, '\n')};
  const bool separates_digits = rest[0] == '\'' && at > 0 && is_name_letter(text[at - 1]);
  if ((rest[0] == '"' || rest[0] == '\'') && !separates_digits)
    return {Kind::literal, at, past_unescaped(text, at + 1, rest[0])};
  return {Kind::code, at, std::min(text.find_first_of("/#\"'", at + 1), text.size())};
}

}  // namespace

std::vector<TextRun> runs_of(std::string_view source) {
  std::vector<TextRun> runs;
  for (size_t at = 0; at < source.size(); at = runs.back().end) runs.push_back(run_at(source, at));
  return runs;
}

std::string only_code(std::string_view source) {
  std::string code(source);
  for (const TextRun& run : runs_of(source)) {
    if (run.kind != Kind::code)
      std::replace_if(&code[run.first], &code[run.end], [](char c) { return c != '\n'; }, ' ');
  }
  return code;
}

size_t closing_bracket(std::string_view code, size_t open) {
  const char close = code[open] == '(' ? ')' : char(code[open] + 2);  // as ASCII has [], {} and <>
  int depth = 0;
  for (size_t at = open; at < code.size(); ++at) {
    depth += (code[at] == code[open]) - (code[at] == close);
    if (depth == 0) return at;
  }
  return std::string_view::npos;
}

std::vector<std::string_view> split_list(std::string_view code) {
  std::vector<std::string_view> items;
  size_t start = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    const bool opens = code[at] == '(' || code[at] == '[' || code[at] == '{' || code[at] == '<';
    if (const size_t close = opens ? closing_bracket(code, at) : std::string_view::npos;
        close != std::string_view::npos)
      at = close;
    if (code[at] != ',') continue;
    items.push_back(trimmed(code.substr(start, at - start)));
    start = at + 1;
  }
  if (!trimmed(code.substr(start)).empty()) items.push_back(trimmed(code.substr(start)));
  return items;
}

}  // namespace warploom
