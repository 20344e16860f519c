#include "sim/ptx/operands.h"

#include <bit>
#include <charconv>

#include "sim/core/small_float.h"

namespace warploom::ptx {
namespace {

using Kind = Operand::Kind;
constexpr int kDeepestNesting = 16;

Operand parse_number(Lexer& lexer) {
  const bool negative = lexer.accept("-");
  const std::string_view text = lexer.peek().text;
  const char marker = text.size() > 2 && text[0] == '0' ? char(text[1] | ' ') : ' ';
  const bool is_hex_float = marker == 'f' || marker == 'd';
  if (!is_hex_float && (marker == 'x' || text.find_first_of(".eE") == std::string_view::npos)) {
    const auto value = uint64_t(lexer.integer());
    return {.kind = Kind::integer, .value = int64_t(negative ? 0 - value : value)};
  }
  uint64_t bits = 0;
  double real = 0;
  const auto result = is_hex_float ? std::from_chars(text.begin() + 2, text.end(), bits, 16)
                                   : std::from_chars(text.begin(), text.end(), real);
  if (result.ptr != text.end()) lexer.fail_expecting("ptx.a_number"_id);
  lexer.take();
  if (!is_hex_float) bits = std::bit_cast<uint64_t>(real);
  if (negative) bits ^= uint64_t{1} << (marker == 'f' ? 31 : 63);
  return {.kind = marker == 'f' ? Kind::f32 : Kind::f64, .value = int64_t(bits)};
}

int64_t parse_offsets(Lexer& lexer) {
  uint64_t offset = 0;
  while (lexer.accept("+") || lexer.at("-")) offset += lexer.integer();
  return int64_t(offset);
}

Operand parse_atom(Lexer& lexer, Scopes& scopes) {
  if (lexer.peek().kind != Token::Kind::word) return parse_number(lexer);
  const std::string_view name = lexer.word();
  if (name == "_") return {};
  if (name == "WARP_SZ") return {.kind = Kind::integer, .value = kWarpSize};
  if (!name.starts_with('%')) return scopes.find_or_expect_label(name);
  return scopes.find(name).value_or(Operand{.kind = Kind::special, .name = std::string(name)});
}

Operand parse_nested(Lexer& lexer, Scopes& scopes, int depth) {
  if (depth > kDeepestNesting) lexer.fail("ptx.deep_operand"_id);
  if (lexer.accept("[")) {
    Operand address{.kind = Kind::address, .items = {parse_atom(lexer, scopes)}};
    address.value = parse_offsets(lexer);
    while (lexer.accept(",")) address.items.push_back(parse_nested(lexer, scopes, depth + 1));
    lexer.expect("]");
    return address;
  }
  if (lexer.at("{") || lexer.at("(")) {
    const std::string_view closer = lexer.take().text == "{" ? "}" : ")";
    Operand list{.kind = Kind::list};
    while (!lexer.accept(closer)) {
      if (!list.items.empty()) lexer.expect(",");
      list.items.push_back(parse_nested(lexer, scopes, depth + 1));
    }
    return list;
  }
  const bool negated = lexer.accept("!");
  Operand operand = parse_atom(lexer, scopes);
  operand.negated = negated;
  if (operand.is(Kind::variable) || operand.is(Kind::integer)) operand.value += parse_offsets(lexer);
  return operand;
}

// `name`, `name+4` or `generic(name)+4`.
Operand parse_pointer(Lexer& lexer, Scopes& scopes) {
  const bool wrapped = lexer.accept("generic");
  if (wrapped) lexer.expect("(");
  std::optional<Operand> target = scopes.find(lexer.peek().text);
  if (!target || !(target->is(Kind::variable) || target->is(Kind::function))) lexer.fail_expecting("ptx.a_symbol"_id);
  lexer.take();
  if (wrapped) lexer.expect(")");
  target->value = parse_offsets(lexer);
  return *target;
}

void parse_element(Lexer& lexer, Scopes& scopes, Variable& variable) {
  uint64_t bits = 0;
  if (lexer.peek().kind == Token::Kind::word) {
    variable.pointers.push_back({variable.initial.size(), parse_pointer(lexer, scopes), -1});
  } else {
    bits = bits_as(parse_number(lexer), variable.type);
    if (lexer.accept("(")) {  // 0xFF00(name) is one byte of an address
      variable.pointers.push_back(
          {variable.initial.size(), parse_pointer(lexer, scopes), std::countr_zero(bits) / 8 % 8});
      lexer.expect(")");
    }
  }
  variable.initial.append(reinterpret_cast<const char*>(&bits), bytes_of(variable.type));
}

}  // namespace

Operand parse_operand(Lexer& lexer, Scopes& scopes) {
  Operand operand = parse_nested(lexer, scopes, 0);
  if (!lexer.accept("|")) return operand;
  return {.kind = Kind::list, .items = {std::move(operand), parse_nested(lexer, scopes, 0)}};
}

void parse_initialiser(Lexer& lexer, Scopes& scopes, Variable& variable) {
  while (!lexer.at(";")) {
    if (!lexer.accept("{") && !lexer.accept("}") && !lexer.accept(",")) parse_element(lexer, scopes, variable);
  }
}

uint64_t bits_as(const Operand& constant, Type type) {
  if (is_integer(type) || type == Type::pred || (constant.is(Kind::f32) && type == Type::f32)) return constant.value;
  auto real = double(constant.value);
  if (constant.is(Kind::f32)) real = std::bit_cast<float>(uint32_t(constant.value));
  if (constant.is(Kind::f64)) real = std::bit_cast<double>(constant.value);
  if (type == Type::f64) return constant.is(Kind::f64) ? constant.value : std::bit_cast<uint64_t>(real);
  if (type == Type::f32) return std::bit_cast<uint32_t>(float(real));
  return constant.is(Kind::integer) ? constant.value : (type == Type::bf16 ? kBf16 : kF16).encode(real);
}

}  // namespace warploom::ptx
