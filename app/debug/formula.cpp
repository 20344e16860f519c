#include "app/debug/formula.h"

#include <algorithm>
#include <charconv>

#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::debug {
namespace {

constexpr size_t kMostTokens = 1000;
constexpr int kDeepestMacro = 32;

bool starts_number(std::string_view text) {
  const size_t digit = text.starts_with('.') ? 1 : 0;
  return text.size() > digit && text[digit] >= '0' && text[digit] <= '9';
}

size_t token_length(std::string_view text) {
  size_t end = 1;
  const auto has = [&](std::string_view letters, size_t at) {
    return at < text.size() && letters.find(text[at]) != std::string_view::npos;
  };
  if (starts_number(text)) {
    const std::string_view exponent = has("xX", 1) ? "pP" : "eE";
    while (end < text.size() &&
           (is_name_letter(text[end]) || has(".'", end) || (has("+-", end) && has(exponent, end - 1))))
      ++end;
  } else if (is_name_letter(text[0]) || text[0] < 0) {
    while (end < text.size() && (is_name_letter(text[end]) || text[end] < 0 || has(":", end)) &&
           (text[end] != ':' || has(":", end + 1) || text[end - 1] == ':'))
      ++end;
  } else if (text[0] == '\'') {
    end = std::min(text.find('\'', has("\\", 1) ? 3 : 2), text.size() - 1) + 1;
  } else {
    constexpr std::array kPairs{"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--"};
    end += std::ranges::count(kPairs, text.substr(0, 2));
  }
  return end;
}

// 0 for what is no binary operator.
int precedence_of(std::string_view token) {
  static const std::map<std::string_view, int> levels{{"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
                                                      {"!=", 6}, {"<", 7},  {"<=", 7}, {">", 7},  {">=", 7}, {"<<", 8},
                                                      {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  return levels.contains(token) ? levels.at(token) : 0;
}

Formula whole_number(Element element, uint64_t value) { return {.type = &number_type(element), .bits = value}; }

std::optional<Formula> real_literal(std::string_view text) {
  const bool is_single = text.ends_with('f');
  text.remove_suffix(size_t(is_single));
  double value = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
      error != std::errc() || end != text.end())
    return std::nullopt;
  return is_single ? whole_number(Element::f32, std::bit_cast<uint32_t>(float(value)))
                   : whole_number(Element::f64, std::bit_cast<uint64_t>(value));
}

// It has the first type that can hold it, as in C.
std::optional<Formula> literal(std::string text) {
  std::erase(text = lower_case(text), '\'');
  if (!text.starts_with("0x") && text.find_first_of(".e") != std::string::npos) return real_literal(text);
  const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
  uint64_t value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), last, value, base);
  const std::string_view suffix(end, last);
  if (error != std::errc() || suffix.find_first_not_of("ul") != std::string_view::npos) return std::nullopt;
  const bool is_unsigned = suffix.find('u') != std::string_view::npos;
  const bool is_long = suffix.find('l') != std::string_view::npos;
  if (!is_long && !is_unsigned && value <= INT32_MAX) return whole_number(Element::i32, value);
  if (!is_long && (is_unsigned || base != 10) && value <= UINT32_MAX) return whole_number(Element::u32, value);
  return whole_number(is_unsigned || value > INT64_MAX ? Element::u64 : Element::i64, value);
}

std::optional<Formula> letter(std::string_view text) {
  static const std::map<std::string_view, char> escapes{{R"('\n')", '\n'}, {R"('\t')", '\t'}, {R"('\0')", '\0'},
                                                        {R"('\r')", '\r'}, {R"('\'')", '\''}, {R"('\\')", '\\'}};
  if (escapes.contains(text)) return whole_number(Element::i8, escapes.at(text));
  return text.size() == 3 && text.ends_with('\'') ? std::optional(whole_number(Element::i8, text[1])) : std::nullopt;
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Listing& listing, DerivedTypes& types)
      : text_(text), listing_(listing), types_(types) {
    add_tokens(text, 0);
    tokens_.emplace_back();
  }

  Formula parse() {
    Formula whole = choice();
    if (!peek().empty()) fail();
    return whole;
  }

 private:
  using Kind = Formula::Kind;

  void add_tokens(std::string_view text, int depth) {
    while (!(text = trimmed(text)).empty()) {
      const std::string token(text.substr(0, token_length(text)));
      text.remove_prefix(token.size());
      const auto macro = listing_.macros().find(token);
      if (macro != listing_.macros().end() && !macro->second.empty() && macro->second != token &&
          depth < kDeepestMacro) {
        add_tokens(macro->second, depth + 1);
      } else {
        tokens_.push_back(token);
      }
      if (tokens_.size() > kMostTokens) refuse("watch.too_long"_id, {{"most", kMostTokens}});
    }
  }

  const std::string& peek() const { return tokens_[at_]; }
  bool accept(std::string_view token) { return peek() == token && (++at_, true); }
  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }
  [[noreturn]] void fail() const {
    if (peek().empty()) refuse("watch.ends_early"_id, {{"text", text_}});
    const bool changes = peek() == "=" || peek() == "++" || peek() == "--";
    refuse(changes ? "watch.changes"_id : "watch.unexpected"_id, {{"text", text_}, {"token", peek()}});
  }
  bool at_name() const {
    return !peek().empty() && !starts_number(peek()) && (is_name_letter(peek()[0]) || peek()[0] < 0);
  }
  std::string name() {
    if (!at_name()) fail();
    return tokens_[at_++];
  }

  const DataType* type_named(const std::string& words) const {
    if (std::ranges::count(listing_.info().variables, words, &ptx::SourceVariable::name) > 0) return nullptr;
    if (const auto own = listing_.info().types_by_name.find(words); own != listing_.info().types_by_name.end())
      return own->second;
    if (words == "bool" || words == "void") return words == "bool" ? &boolean_type() : &void_type();
    const std::optional<source::Numbers> numbers = source::numbers_of(words);
    return numbers && numbers->width == 1 ? &number_type(numbers->element) : nullptr;
  }

  // Takes nothing unless a type is next.
  const DataType* accept_type() {
    const size_t start = at_;
    std::string words;
    while (at_name()) {
      if (const std::string word = name(); word != "const" && word != "volatile" && word != "struct")
        words += (words.empty() ? "" : " ") + word;
    }
    const DataType* type = words.empty() ? nullptr : type_named(words);
    if (type == nullptr) at_ = start;
    while (type != nullptr && accept("*")) type = &types_.pointer_to(*type);
    return type;
  }

  const DataType* accept_type_in_brackets() {
    const size_t start = at_;
    const DataType* type = accept("(") ? accept_type() : nullptr;
    if (type != nullptr && accept(")")) return type;
    at_ = start;
    return nullptr;
  }

  Formula bracketed() {
    expect("(");
    Formula inner = choice();
    expect(")");
    return inner;
  }

  Formula primary() {
    if (peek() == "(") return bracketed();
    if (starts_number(peek()) || peek().starts_with('\'')) {
      const std::optional<Formula> number = starts_number(peek()) ? literal(peek()) : letter(peek());
      if (!number) fail();
      ++at_;
      return *number;
    }
    if (peek() == "true" || peek() == "false") return {.type = &boolean_type(), .bits = uint64_t(name() == "true")};
    if (accept("nullptr") || accept("NULL")) return {.type = &types_.pointer_to(void_type())};
    const bool is_named_cast = accept("static_cast") || accept("reinterpret_cast");
    if (is_named_cast) expect("<");
    if (const DataType* type = accept_type()) {
      if (is_named_cast) expect(">");
      return {Kind::cast, "", type, 0, {bracketed()}};
    }
    Formula it{Kind::name, name()};
    if (!accept("(")) return it;
    it.kind = Kind::call;
    for (bool more = peek() != ")"; more; more = accept(",")) it.operands.push_back(choice());
    expect(")");
    return it;
  }

  Formula postfix() {
    for (Formula it = primary();;) {
      if (accept("[")) {
        it = {Kind::index, "", nullptr, 0, {std::move(it), choice()}};
        expect("]");
      } else if (accept(".") || accept("->")) {
        it = {Kind::member, name(), nullptr, 0, {std::move(it)}};
      } else {
        return it;
      }
    }
  }

  Formula unary() {
    if (const DataType* type = accept_type_in_brackets()) return {Kind::cast, "", type, 0, {unary()}};
    for (const char* sign : {"-", "+", "!", "~", "*", "&", "sizeof"}) {
      if (!accept(sign)) continue;
      const DataType* type = sign == std::string_view("sizeof") ? accept_type_in_brackets() : nullptr;
      return type != nullptr ? whole_number(Element::u64, type->bytes)
                             : Formula{Kind::unary, sign, nullptr, 0, {unary()}};
    }
    return postfix();
  }

  Formula binary(int least) {
    Formula left = unary();
    while (precedence_of(peek()) >= least) {
      const std::string sign = tokens_[at_++];
      left = {Kind::binary, sign, nullptr, 0, {std::move(left), binary(precedence_of(sign) + 1)}};
    }
    return left;
  }

  Formula choice() {
    Formula test = binary(1);
    if (!accept("?")) return test;
    Formula if_true = choice();
    expect(":");
    return {Kind::choice, "", nullptr, 0, {std::move(test), std::move(if_true), choice()}};
  }

  std::string_view text_;
  const Listing& listing_;
  DerivedTypes& types_;
  std::vector<std::string> tokens_;  // the last is empty
  size_t at_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, const Listing& listing, DerivedTypes& types) {
  return FormulaParser(text, listing, types).parse();
}

}  // namespace warploom::debug
