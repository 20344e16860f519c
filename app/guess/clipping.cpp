#include "app/guess/clipping.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// Every line that has anything starts with the next number.
bool has_line_numbers(const std::vector<std::string_view>& lines) {
  int last = 0;
  int count = 0;
  for (std::string_view line : lines) {
    line = trimmed(line);
    if (line.empty() || line.starts_with("```")) continue;
    int number = 0;
    std::from_chars(line.data(), line.data() + line.size(), number);
    if (number == 0 || (count++ > 0 && number != last + 1)) return false;
    last = number;
  }
  return count > 1;
}

bool is_a_sentence(std::string_view code) {
  const bool is_label = code.starts_with("case ") || is_one_of(code, "default: public: private: protected:");
  return code.find(' ') != std::string_view::npos && (code.ends_with(':') || code.ends_with('.')) && !is_label &&
         code.find_first_of("{}[];=?") == std::string_view::npos && !code.ends_with(") :");
}

}  // namespace

std::string without_prose(std::string_view text) {
  const bool is_numbered = has_line_numbers(split(text, '\n'));
  std::string plain;
  for (std::string_view line : split(text, '\n')) {
    if (trimmed(line).starts_with("```")) continue;
    if (is_numbered) {
      line.remove_prefix(std::min(line.find_first_not_of("0123456789", line.find_first_not_of(' ')), line.size()));
      line.remove_prefix(int(line.starts_with('.') || line.starts_with(':')));
    }
    (plain += line) += '\n';
  }
  plain.pop_back();

  const std::string code = only_code(plain);
  std::vector<Insertion> marks;
  for (const std::string_view whole : split(code, '\n')) {
    const std::string_view line = trimmed(whole);
    if (is_a_sentence(line) || line == "..." || line == "…") {
      marks.push_back({size_t(line.data() - code.data()), "// "});
    } else if (const size_t dots = line.find("...");
               dots != std::string_view::npos &&
               (trimmed(line.substr(0, dots)).ends_with('{') || trimmed(line.substr(0, dots)).ends_with(';'))) {
      const size_t place = line.data() - code.data() + dots;
      marks.insert(marks.end(), {{place, "/* "}, {place + 3, " */"}});
    }
  }
  return with_insertions(plain, marks);
}

std::string with_parts_rewritten(std::string_view text, const Rewrite& rewrite) {
  const std::string code = only_code(text);
  const size_t last = code.size() - 1;
  std::string result;
  size_t copied = 0;
  for (size_t start = code.find_first_not_of(" \t\n;}"); start != std::string_view::npos;) {
    size_t end = code.find_first_of("{;(", start);
    while (end < last && code[end] == '(') {
      const size_t close = closing_bracket(code, end);
      end = code.find_first_of("{;(", close == std::string::npos ? end + 1 : close);
    }
    end = std::min(end, last);
    const std::string_view head = std::string_view(code).substr(start, end - start);
    if (code[end] == '{') {
      const bool names_more =
          has_word(head.substr(0, head.find('(')), "struct class union enum") && !trimmed(head).ends_with(')');
      end = std::min(closing_bracket(code, end), last);
      const size_t next = std::min(names_more ? code.find(';', end) : code.find_first_not_of(" \t", end + 1), last);
      if (code[next] == ';') end = next;
    }
    const std::string_view whole = text.substr(start, end + 1 - start);
    const std::string rewritten = rewrite(trimmed(head), whole);
    result.append(text, copied, start - copied) += rewritten;
    copied = end + 1;
    if (rewritten != whole && code.find_first_not_of(" \t;", copied) < code.find('\n', copied)) result += '\n';
    start = code.find_first_not_of(" \t\n;}", copied);
  }
  return result.append(text, copied);
}

std::string as_comment(std::string_view code) {
  std::string comment = "// ";
  for (const char letter : code) comment += letter == '\n' ? "\n// " : std::string{letter};
  return comment;
}

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool has_word(std::string_view code, std::string_view words) {
  std::string spaced(code);
  std::ranges::replace_if(spaced, std::not_fn(is_name_letter), ' ');
  return std::ranges::any_of(split(spaced, ' '), [&](std::string_view word) { return is_one_of(word, words); });
}

std::string with_insertions(std::string text, std::vector<Insertion> insertions) {
  std::ranges::stable_sort(insertions, {}, &Insertion::place);
  for (const Insertion& it : std::views::reverse(insertions)) text.insert(it.place, it.text);
  return text;
}

}  // namespace warploom::app
