// From an expression's text to its tree.
#include <algorithm>
#include <array>
#include <charconv>

#include "app/scenario/expression.h"
#include "app/text/text_file.h"
#include "sim/core/source_text.h"

namespace warploom::app {
namespace {

constexpr size_t kLongestText = 4000;
constexpr int kDeepestNesting = 100;

struct Infix {
  std::string_view text;
  int precedence;
};

// Longer spellings come first, so that "<<" is not taken for "<".
constexpr auto kInfixes = std::to_array<Infix>({{"||", 1},
                                                {"&&", 2},
                                                {"==", 6},
                                                {"!=", 6},
                                                {"<=", 7},
                                                {">=", 7},
                                                {"<<", 8},
                                                {">>", 8},
                                                {"|", 3},
                                                {"^", 4},
                                                {"&", 5},
                                                {"<", 7},
                                                {">", 7},
                                                {"+", 9},
                                                {"-", 9},
                                                {"*", 10},
                                                {"/", 10},
                                                {"%", 10}});

template <typename... Operands>
Node operation(std::string_view text, Operands&&... operands) {
  Node node{Node::Kind::operation, std::string(text)};
  (node.operands.push_back(std::forward<Operands>(operands)), ...);
  return node;
}

class Parser {
 public:
  Parser(const std::string& text, const Where& place) : text_(text), place_(place), rest_(text) {}

  Node whole() {
    if (text_.size() > kLongestText) place_.refuse({"expression.too_long"_id, {{"most", kLongestText}}});
    Node root = conditional();
    if (!rest().empty()) fail("expression.an_operator"_id);
    return root;
  }

 private:
  std::string_view rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  bool take(std::string_view token) {
    const bool is_next = rest().starts_with(token);
    if (is_next) rest_.remove_prefix(token.size());
    return is_next;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail({"character.plain"_id, {{"text", token}}});
  }

  [[noreturn]] void fail(const Message& wanted) {
    const Message found = rest().empty() ? "expression.its_end"_id : describe_character(rest_);
    place_.refuse(
        {"expression.expected"_id,
         {{"text", text_}, {"wanted", wanted}, {"found", found}, {"column", text_.size() - rest_.size() + 1}}});
  }

  Node conditional() {
    Node test = binary(1);
    if (!take("?")) return test;
    Node yes = conditional();
    expect(":");
    return operation("?", std::move(test), std::move(yes), conditional());
  }

  Node binary(int least_precedence) {
    Node left = unary();
    while (true) {
      const auto* infix = std::ranges::find_if(kInfixes, [&](const Infix& it) { return rest().starts_with(it.text); });
      if (infix == kInfixes.end() || infix->precedence < least_precedence) return left;
      take(infix->text);
      left = operation(infix->text, std::move(left), binary(infix->precedence + 1));
    }
  }

  Node unary() {
    if (++depth_ > kDeepestNesting) place_.refuse({"expression.too_deep"_id, {{"most", kDeepestNesting}}});
    Node node = take("-")   ? operation("*", Node{.number = Number::of(-1)}, unary())
                : take("+") ? unary()
                : take("!") ? operation("==", Node(), unary())
                : take("~") ? operation("^", Node{.number = Number::of(-1)}, unary())
                            : primary();
    --depth_;
    return node;
  }

  Node primary() {
    if (take("(")) {
      Node inner = conditional();
      expect(")");
      return inner;
    }
    if (rest().empty() || !(is_name_letter(rest_[0]) || rest_[0] == '.')) fail("expression.an_operand"_id);
    if (rest_[0] <= '9') return number();
    const auto* end = std::ranges::find_if(rest_, [](char c) { return !is_name_letter(c) && c != '.'; });
    Node node{Node::Kind::name, std::string(rest_.begin(), end)};
    take(node.text);
    if (take("[")) {
      node = {Node::Kind::element, node.text, {}, {conditional()}};
      expect("]");
    } else if (take("(")) {
      node.kind = Node::Kind::operation;
      do node.operands.push_back(conditional());
      while (take(","));
      expect(")");
    }
    return node;
  }

  Node number() {
    const bool is_hex = take("0x") || take("0X");
    uint64_t integer = 0;
    double real = 0;
    const auto as_integer = std::from_chars(rest_.begin(), rest_.end(), integer, is_hex ? 16 : 10);
    const auto as_real = std::from_chars(rest_.begin(), rest_.end(), real);
    const bool is_real = !is_hex && as_real.ptr > as_integer.ptr;
    const auto& read = is_real ? as_real : as_integer;
    if (read.ec != std::errc()) fail("expression.a_smaller_number"_id);
    rest_ = {read.ptr, rest_.end()};
    rest_.remove_prefix(std::min(rest_.find_first_not_of(is_real ? "fF" : "uUlL"), rest_.size()));
    return {.number = is_real ? Number::of_real(real) : Number::of(int64_t(integer))};
  }

  const std::string& text_;
  const Where& place_;
  std::string_view rest_;
  int depth_ = 0;
};

void collect_names(const Node& node, std::vector<std::string>& names) {
  if (node.kind == Node::Kind::name || node.kind == Node::Kind::element) names.push_back(node.text);
  for (const Node& operand : node.operands) collect_names(operand, names);
}

}  // namespace

Expression::Expression(std::string text, Where place)
    : text_(std::move(text)),
      place_(std::move(place)),
      root_(std::make_shared<const Node>(Parser(text_, place_).whole())) {}

Expression::Expression(const Number& value, Where place)
    : text_(value.to_string()), place_(std::move(place)), root_(std::make_shared<const Node>(Node{.number = value})) {}

std::vector<std::string> Expression::names() const {
  std::vector<std::string> all;
  collect_names(*root_, all);
  return all;
}

}  // namespace warploom::app
