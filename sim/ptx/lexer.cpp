#include "sim/ptx/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "sim/core/error.h"

namespace warploom::ptx {
namespace {

constexpr std::array<std::string_view, 8> kTwoLetterOperators{"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_letter(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '.' ||
         c == '%';
}

}  // namespace

Lexer::Lexer(std::string_view text, std::string file_name) : text_(text), file_name_(std::move(file_name)) {
  advance();
}

void Lexer::skip_space_and_comments() {
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      return;
    }
    line_ += int(std::ranges::count(rest.substr(0, length), '\n'));
    at_ += length;
  }
}

size_t Lexer::end_of_word(size_t from, bool is_number) const {
  const bool is_decimal = is_number && !(text_[from] == '0' && text_.substr(from + 1, 1).find_first_of("xXfFdD") == 0);
  size_t end = from + 1;
  while (end < text_.size()) {
    const bool exponent_sign = is_decimal && (text_[end] == '-' || text_[end] == '+') && (text_[end - 1] | ' ') == 'e';
    if (text_.substr(end, 2) == "::") {
      end += 2;
    } else if ((is_word_letter(text_[end]) && text_[end] != '%') || exponent_sign) {
      ++end;
    } else {
      break;
    }
  }
  return end;
}

void Lexer::advance() {
  skip_space_and_comments();
  next_ = {Token::Kind::end, {}, at_, line_};
  if (at_ == text_.size()) return;
  const char first = text_[at_];
  size_t end = at_ + 1;
  const char second = end < text_.size() ? text_[end] : ' ';
  if (is_word_letter(first) && (first != '%' || is_word_letter(second))) {
    const bool is_number = is_digit(first) || (first == '.' && is_digit(second));
    next_.kind = is_number ? Token::Kind::number : Token::Kind::word;
    end = end_of_word(at_, is_number);
  } else if (first == '"') {
    next_.kind = Token::Kind::string;
    end = text_.find('"', at_ + 1);
    if (end++ == std::string_view::npos) fail("ptx.open_string"_id);
  } else {
    next_.kind = Token::Kind::punctuation;
    end += std::ranges::count(kTwoLetterOperators, text_.substr(at_, 2));
  }
  next_.text = text_.substr(at_, end - at_);
  at_ = end;
}

Token Lexer::take() {
  if (next_.kind == Token::Kind::end) fail("ptx.ends_early"_id);
  const Token token = next_;
  consumed_ = at_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting({"ptx.token"_id, {{"text", text}}});
}

std::string_view Lexer::word() {
  if (next_.kind != Token::Kind::word) fail_expecting("ptx.a_name"_id);
  return take().text;
}

int64_t Lexer::integer() {
  const bool negative = accept("-");
  std::string_view digits = next_.text;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char letter = char(digits[1] | ' ');
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc{} || end != digits.end()) fail_expecting("ptx.an_integer"_id);
  take();
  return int64_t(negative ? 0 - value : value);
}

void Lexer::skip_past(std::string_view text) {
  while (take().text != text) {
  }
}

void Lexer::fail(const Message& problem, int line) const { refuse_at(file_name_, line, problem); }

void Lexer::fail_expecting(const Message& wanted) const {
  if (next_.kind == Token::Kind::end) fail({"ptx.expected_at_end"_id, {{"wanted", wanted}}});
  fail({"ptx.expected"_id, {{"wanted", wanted}, {"found", next_.text.substr(0, 40)}}});
}

std::string text_of_string(std::string_view token) {
  std::string text;
  for (size_t at = 1; at + 1 < token.size(); ++at) {
    const std::string_view digits = token.substr(at + 1, 3);
    if (token[at] == '\\' && digits.find_first_not_of("01234567") == std::string_view::npos) {
      text += char((digits[0] - '0') << 6 | (digits[1] - '0') << 3 | (digits[2] - '0'));
      at += digits.size();
    } else {
      text += token[at += token.substr(at).starts_with("\\\\")];
    }
  }
  return text;
}

}  // namespace warploom::ptx
