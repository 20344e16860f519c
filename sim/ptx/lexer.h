// Cuts PTX text into tokens, one at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::ptx {

struct Token {
  // A word keeps its dots, so `ld.global.f32`, `.reg` and `%tid.x` are one word each.
  enum class Kind : uint8_t { end, word, number, string, punctuation };

  Kind kind = Kind::end;
  std::string_view text;
  size_t offset = 0;
  int line = 1;
};

class Lexer {
 public:
  Lexer(std::string_view text, std::string file_name);

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at_directive() const { return next_.text.starts_with('.'); }
  size_t consumed() const { return consumed_; }  // the offset just after the last token taken

  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view word();
  int64_t integer();
  void skip_past(std::string_view text);

  [[noreturn]] void fail(const Message& problem) const { fail(problem, next_.line); }
  [[noreturn]] void fail(const Message& problem, int line) const;
  [[noreturn]] void fail_expecting(const Message& wanted) const;

 private:
  void skip_space_and_comments();
  void advance();
  size_t end_of_word(size_t from, bool is_number) const;

  std::string_view text_;
  std::string file_name_;
  size_t at_ = 0;
  size_t consumed_ = 0;
  int line_ = 1;
  Token next_;
};

// What a string token stands for. The compiler writes each byte beyond ASCII in octal, as in "\345".
std::string text_of_string(std::string_view token);

}  // namespace warploom::ptx
