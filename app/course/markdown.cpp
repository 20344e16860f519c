#include "app/course/markdown.h"

#include <cmark-gfm.h>

#include <algorithm>
#include <array>
#include <memory>

#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

// A character that must stand for itself passes through the parser in disguise: as U+E000, which is for private use,
// plus its own code. Unlike a backslash, that works the same inside code and outside.
std::string disguised(char letter) { return {'\xee', char(0x80 | letter >> 6), char(0x80 | (letter & 0x3f))}; }

std::string undisguised(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool is_disguise = text.starts_with("\xee\x80") || text.starts_with("\xee\x81");
    plain += is_disguise ? char((text[1] & 1) << 6 | (text[2] & 0x3f)) : text[0];
    text.remove_prefix(is_disguise ? 3 : 1);
  }
  return plain;
}

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

bool ends_with_a_type(std::string_view text) {
  constexpr std::array kTypes{"void", "bool", "char", "short", "int", "long", "unsigned", "float", "double", "__half"};
  size_t start = text.size();
  while (start > 0 && is_name_letter(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  const bool is_in_emphasis = text.substr(0, start).ends_with('*');
  return !is_in_emphasis && (word.ends_with("_t") || std::ranges::count(kTypes, word) > 0);
}

// Whether the run of stars that `at` is in multiplies, or makes a pointer.
bool is_operator(std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, text.find_last_not_of('*', at) + 1);
  const std::string_view after = text.substr(std::min(text.find_first_not_of('*', at), text.size()));
  if (ends_with_a_type(before)) return true;
  return !before.empty() && (is_name_letter(before.back()) || is_among(before.back(), ")]")) && !after.empty() &&
         (is_name_letter(after.front()) || after.front() == '(');
}

bool stands_for_itself(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at + 1);
  switch (text[at]) {
    case '*': return is_operator(text, at);
    case '_': return rest.starts_with('_') || text.substr(0, at).ends_with('_');
    case '(': return text.substr(0, at).ends_with(']') && !rest.starts_with("https://") && !rest.starts_with("http://");
    case ':': return text.substr(0, at).ends_with(']');
    case '!': return rest.starts_with('[');
    case '\\': return rest.empty() || !is_among(rest.front(), "*_`[");
    default: return is_among(text[at], "<&\n\r");
  }
}

// The parser must see one paragraph, and never a heading, a list, a rule or a fence.
std::string prepared(std::string_view text) {
  const bool starts_block = text.starts_with("* ") || text.starts_with("```") || text.starts_with("_ ") ||
                            text.find_first_not_of("* ") == std::string_view::npos ||
                            text.find_first_of("#>-+~ \t0123456789") == 0;
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at)
    safe += (at == 0 && starts_block) || stands_for_itself(text, at) ? disguised(text[at]) : std::string(1, text[at]);
  return safe;
}

Phrase phrase_of(cmark_node* words) {
  Phrase phrase{.text = undisguised(cmark_node_get_literal(words)),
                .is_code = cmark_node_get_type(words) == CMARK_NODE_CODE};
  for (cmark_node* outer = words; outer != nullptr; outer = cmark_node_parent(outer)) {
    const cmark_node_type type = cmark_node_get_type(outer);
    phrase.is_emphasised |= type == CMARK_NODE_EMPH;
    phrase.is_strong |= type == CMARK_NODE_STRONG;
    if (type == CMARK_NODE_LINK) phrase.link = undisguised(cmark_node_get_url(outer));
  }
  return phrase;
}

}  // namespace

std::vector<Phrase> read_markdown(std::string_view text) {
  const std::string safe = prepared(text);
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(safe.data(), safe.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()), cmark_iter_free);
  std::vector<Phrase> phrases;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (cmark_node_get_literal(node) != nullptr) phrases.push_back(phrase_of(node));
  }
  return phrases;
}

}  // namespace warploom::app
