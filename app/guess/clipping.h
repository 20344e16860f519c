// Tidies code that was copied from a book, a slide or a web page.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warploom::app {

// Takes out fences and line numbers, and turns sentences and the "..." of left-out code into comments.
std::string without_prose(std::string_view text);

// Offers each outermost statement, declaration or function to `rewrite`, with the code before its braces. They are
// told apart by their brackets alone, since a tutorial's host code is often full of gaps.
using Rewrite = std::function<std::string(std::string_view head, std::string_view whole)>;
std::string with_parts_rewritten(std::string_view text, const Rewrite& rewrite);

std::string as_comment(std::string_view code);

// `words` has spaces between them.
bool is_one_of(std::string_view word, std::string_view words);
bool has_word(std::string_view code, std::string_view words);

struct Insertion {
  size_t place;
  std::string text;
};
std::string with_insertions(std::string text, std::vector<Insertion> insertions);

}  // namespace warploom::app
