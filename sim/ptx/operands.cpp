#include "sim/ptx/operands.h"

#include <array>
#include <bit>

#include "sim/core/small_float.h"
#include "sim/ptx/constants.h"

namespace warploom::ptx {
namespace {

using Kind = Operand::Kind;
constexpr int kDeepestNesting = 16;

bool at_name(const Lexer& lexer) { return lexer.peek().kind == Token::Kind::word && !lexer.at("WARP_SZ"); }

int64_t parse_offset(Lexer& lexer) { return lexer.at("+") || lexer.at("-") ? parse_whole_constant(lexer) : 0; }

Operand parse_atom(Lexer& lexer, Scopes& scopes) {
  if (!at_name(lexer)) return parse_constant(lexer);
  const std::string_view name = lexer.word();
  if (name == "_") return {};
  if (std::optional<Operand> known = scopes.find_part(name)) return std::move(*known);
  if (name.starts_with('%')) return {.kind = Kind::special, .name = std::string(name)};
  return scopes.find_or_expect_label(name);
}

// array[3] or array[register + 3], after its bracket. The index counts elements.
Operand parse_array_element(Lexer& lexer, Scopes& scopes, const Operand& array) {
  Operand address{.kind = Kind::address, .items = {array}};
  if (at_name(lexer)) address.items.push_back(parse_atom(lexer, scopes));
  const int64_t index = address.items.size() == 1 ? parse_whole_constant(lexer) : parse_offset(lexer);
  address.value = int64_t(uint64_t(index) * bytes_of(scopes.variable(array).type));
  lexer.expect("]");
  return address;
}

// !p, or -r in a video instruction.
bool accept_negation(Lexer& lexer) {
  if (!lexer.at("!") && !lexer.at("-")) return false;
  Lexer ahead = lexer;
  ahead.take();
  return at_name(ahead) && (lexer.accept("!") || lexer.accept("-"));
}

Operand parse_nested(Lexer& lexer, Scopes& scopes, int depth, bool brackets_make_a_list = false) {
  if (depth > kDeepestNesting) lexer.fail("ptx.deep_operand"_id);
  if (lexer.accept("[")) {
    Operand address{.kind = Kind::address, .items = {parse_atom(lexer, scopes)}};
    address.value = parse_offset(lexer);
    while (lexer.accept(",")) address.items.push_back(parse_nested(lexer, scopes, depth + 1));
    lexer.expect("]");
    return address;
  }
  if (lexer.at("{") || (brackets_make_a_list && lexer.at("("))) {
    const std::string_view closer = lexer.take().text == "{" ? "}" : ")";
    Operand list{.kind = Kind::list};
    while (!lexer.accept(closer)) {
      if (!list.items.empty()) lexer.expect(",");
      list.items.push_back(parse_nested(lexer, scopes, depth + 1));
    }
    return list;
  }
  const bool negated = accept_negation(lexer);
  Operand operand = parse_atom(lexer, scopes);
  operand.negated = negated;
  if (!operand.is(Kind::variable)) return operand;
  if (lexer.accept("[")) return parse_array_element(lexer, scopes, operand);
  operand.value = parse_offset(lexer);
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
  target->value = parse_offset(lexer);
  return *target;
}

// 0xFF00(x) is one byte of an address or of a number.
void parse_element(Lexer& lexer, Scopes& scopes, Variable& variable) {
  uint64_t bits = at_name(lexer) ? 0 : bits_as(parse_constant(lexer), variable.type);
  const int byte = bits != 0 && lexer.accept("(") ? std::countr_zero(bits) / 8 : -1;
  if (at_name(lexer)) {
    variable.pointers.push_back({variable.initial.size(), parse_pointer(lexer, scopes), byte});
  } else if (byte >= 0) {
    bits = (parse_whole_constant(lexer) & bits) >> 8 * byte;
  }
  if (byte >= 0) lexer.expect(")");
  const std::array<uint64_t, 2> widest{bits};
  variable.initial.append(reinterpret_cast<const char*>(widest.data()), bytes_of(variable.type));
}

}  // namespace

Operand parse_operand(Lexer& lexer, Scopes& scopes, Opcode opcode) {
  Operand operand = parse_nested(lexer, scopes, 0, opcode == Opcode::call);
  // To these, array[3] is the element's address.
  if ((opcode == Opcode::mov || opcode == Opcode::cvta) && operand.is(Kind::address) && operand.items.size() == 1) {
    operand.items[0].value = operand.value;
    return operand.items[0];
  }
  if (!lexer.accept("|")) return operand;
  return {.kind = Kind::list, .items = {std::move(operand), parse_nested(lexer, scopes, 0)}};
}

// As in ptxas, a row with too few values is not filled up: the next row's follow at once.
void parse_initialiser(Lexer& lexer, Scopes& scopes, Variable& variable) {
  int depth = 0;
  while (depth > 0 || (!lexer.at(",") && !lexer.at(";"))) {
    if (lexer.accept("{")) {
      ++depth;
    } else if (lexer.accept("}")) {
      --depth;
    } else if (!lexer.accept(",")) {
      parse_element(lexer, scopes, variable);
    }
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
