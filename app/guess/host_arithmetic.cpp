#include "app/guess/host_arithmetic.h"

#include <algorithm>

#include "app/scenario/expression.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr int64_t kUnknownSize = 32;  // serves as any axis of any grid or block
constexpr int kDeepestDefinition = 12;
constexpr size_t kLongestExpression = 400;

// Nobody is told: the launch is then guessed some other way.
[[noreturn]] void give_up() { refuse(Message()); }

source::Numbers numbers_in(std::string_view type) {
  const std::optional<source::Numbers> numbers = source::numbers_of(trimmed(type));
  if (!numbers) give_up();
  return *numbers;
}

std::string bracketed(const std::string& text) {
  return std::ranges::all_of(text, [](char it) { return is_name_letter(it) || it == '.'; }) ? text : "(" + text + ")";
}

}  // namespace

std::string HostArithmetic::expression(std::string_view code) {
  std::string text = rewritten(code, 0);
  value_of(text);
  return text;
}

Number HostArithmetic::value_of(const std::string& expression) const {
  return Expression(expression, "").evaluate({constants});
}

std::string HostArithmetic::rewritten(std::string_view code, int depth) {
  if (depth > kDeepestDefinition || code.size() > kLongestExpression) give_up();
  const source::Syntax syntax(fmt::format("auto value = {};", code));
  const source::Node value = syntax.root().part(0).field("declarator").field("value");
  if (value.text() != trimmed(code) || !value) give_up();
  return rewritten(value, depth);
}

std::string HostArithmetic::rewritten(source::Node node, int depth) {
  const std::string_view code = node.text();
  if (node.is({"identifier", "field_expression"})) return rewritten_name(std::string(code), depth);
  if (node.is({"number_literal"})) {
    std::string digits(code.substr(0, code.find_last_not_of(code.starts_with("0x") ? "uUlL" : "uUlLfF") + 1));
    std::erase(digits, '\'');
    return digits;
  }
  if (node.is({"sizeof_expression"})) {
    const source::Numbers type = numbers_in((node.field("type") ? node.field("type") : node.part(0).part(0)).text());
    return std::to_string(bytes_of(type.element) * type.width);
  }
  if (node.is({"cast_expression"})) return converted(node.field("type").text(), node.field("value"), depth);
  const source::Node function = node.field("function");
  if (function.field("name").text() == "static_cast")
    return converted(function.field("arguments").part(0).text(), node.field("arguments").part(0), depth);
  if (function.is({"primitive_type"})) return converted(function.text(), node.field("arguments").part(0), depth);
  if (function.field("scope").text() == "std")
    return std::string(function.field("name").text()) + rewritten(node.field("arguments"), depth);

  // Operators, brackets and the names of functions stay as they are written.
  std::string text;
  size_t copied = 0;
  for (const source::Node part : node.parts()) {
    if (part == function) continue;
    text += code.substr(copied, part.first() - node.first() - copied);
    text += part.is({"identifier", "field_expression"}) ? bracketed(rewritten(part, depth)) : rewritten(part, depth);
    copied = part.end() - node.first();
    if (text.size() > kLongestExpression) give_up();
  }
  return text += code.substr(copied);
}

std::string HostArithmetic::rewritten_name(const std::string& name, int depth) {
  const auto known = definitions.find(name);
  const bool is_axis = !std::ranges::all_of(name, is_name_letter);
  if (known == definitions.end() && is_axis) give_up();
  std::string text = known != definitions.end() ? rewritten(known->second, depth + 1) : std::to_string(kUnknownSize);
  const bool is_fixed = known != definitions.end() && fixed.contains(name);
  if (is_axis || is_fixed || name == "i" || !Expression(text, "").names().empty()) return text;
  constants[name] = value_of(text);
  if (known == definitions.end()) unknown.insert(name);
  return name;
}

std::string HostArithmetic::converted(std::string_view type, source::Node value, int depth) {
  const bool to_real = is_float(numbers_in(type).element);
  const std::string text = rewritten(value, depth);
  if (value_of(text).is_real == to_real) return value.is({"parenthesized_expression"}) ? text : bracketed(text);
  return fmt::format("{}({})", to_real ? "double" : "int", text);
}

}  // namespace warploom::app
