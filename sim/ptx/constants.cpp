#include "sim/ptx/constants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "sim/ptx/operands.h"

namespace warploom::ptx {
namespace {

struct Constant {
  Operand::Kind kind = Operand::Kind::integer;
  int64_t bits = 0;
  bool is_unsigned = false;

  static Constant of_truth(bool truth) { return {.bits = int64_t{truth}}; }
  static Constant of_real(double real) { return {Operand::Kind::f64, std::bit_cast<int64_t>(real)}; }
  bool is_whole() const { return kind == Operand::Kind::integer; }
  Operand operand() const { return {.kind = kind, .value = bits}; }
  double real() const { return std::bit_cast<double>(bits_as(operand(), Type::f64)); }
};

// 0 for a token that is no binary operator.
int precedence_of(std::string_view token) {
  constexpr std::array<std::array<std::string_view, 4>, 10> kLevels{{{"||"},
                                                                     {"&&"},
                                                                     {"|"},
                                                                     {"^"},
                                                                     {"&"},
                                                                     {"==", "!="},
                                                                     {"<", ">", "<=", ">="},
                                                                     {"<<", ">>"},
                                                                     {"+", "-"},
                                                                     {"*", "/", "%"}}};
  const auto* level = std::ranges::find_if(kLevels, [&](const auto& it) { return std::ranges::count(it, token) > 0; });
  return token.empty() || level == kLevels.end() ? 0 : int(level - kLevels.begin()) + 1;
}

template <typename T>
std::optional<bool> compared(std::string_view operation, T a, T b) {
  if (operation == "==") return a == b;
  if (operation == "!=") return a != b;
  if (operation == "<") return a < b;
  if (operation == ">") return a > b;
  if (operation == "<=") return a <= b;
  if (operation == ">=") return a >= b;
  return std::nullopt;
}

class Evaluator {
 public:
  explicit Evaluator(Lexer& lexer) : lexer_(lexer) {}

  Constant expression(int depth) {
    const Constant condition = binary(1, depth);
    if (!lexer_.accept("?")) return condition;
    const Constant yes = expression(depth + 1);
    lexer_.expect(":");
    const Constant no = expression(depth + 1);
    return whole(condition) != 0 ? yes : no;
  }

  int64_t whole(const Constant& value) const {
    if (!value.is_whole()) lexer_.fail("ptx.not_whole"_id);
    return value.bits;
  }

 private:
  Constant binary(int lowest, int depth) {
    Constant left = unary(depth);
    while (precedence_of(lexer_.peek().text) >= lowest) {
      const std::string_view operation = lexer_.take().text;
      const Constant right = binary(precedence_of(operation) + 1, depth);
      left = left.is_whole() && right.is_whole() ? on_integers(operation, left, right)
                                                 : on_reals(operation, left.real(), right.real());
    }
    return left;
  }

  Constant unary(int depth) {
    constexpr int kDeepest = 100;
    if (depth > kDeepest) lexer_.fail("ptx.deep_operand"_id);
    if (lexer_.accept("+")) return unary(depth + 1);
    if (lexer_.accept("!")) return Constant::of_truth(whole(unary(depth + 1)) == 0);
    if (lexer_.accept("~")) return {.bits = ~whole(unary(depth + 1)), .is_unsigned = true};
    if (lexer_.accept("-")) {
      Constant value = unary(depth + 1);
      const uint64_t sign_bit = uint64_t{1} << (value.kind == Operand::Kind::f32 ? 31 : 63);
      value.bits = int64_t(value.is_whole() ? 0 - uint64_t(value.bits) : value.bits ^ sign_bit);
      return value;
    }
    if (!lexer_.accept("(")) return literal();
    if (lexer_.at(".u64") || lexer_.at(".s64")) {
      const bool is_unsigned = lexer_.take().text == ".u64";
      lexer_.expect(")");
      return {.bits = whole(unary(depth + 1)), .is_unsigned = is_unsigned};
    }
    const Constant inner = expression(depth + 1);
    lexer_.expect(")");
    return inner;
  }

  Constant literal() {
    if (lexer_.accept("WARP_SZ")) return {.bits = kWarpSize};
    const std::string_view text = lexer_.peek().text;
    const char marker = text.size() > 2 && text[0] == '0' ? char(text[1] | ' ') : ' ';
    const bool is_hex_float = marker == 'f' || marker == 'd';
    if (!is_hex_float && (marker == 'x' || text.find_first_of(".eE") == std::string_view::npos)) {
      const int64_t value = lexer_.integer();
      return {.bits = value, .is_unsigned = value < 0 || text.ends_with('U')};
    }
    uint64_t bits = 0;
    double real = 0;
    const auto result = is_hex_float ? std::from_chars(text.begin() + 2, text.end(), bits, 16)
                                     : std::from_chars(text.begin(), text.end(), real);
    if (result.ptr != text.end()) lexer_.fail_expecting("ptx.a_number"_id);
    lexer_.take();
    if (!is_hex_float) return Constant::of_real(real);
    return {marker == 'f' ? Operand::Kind::f32 : Operand::Kind::f64, int64_t(bits)};
  }

  Constant on_reals(std::string_view operation, double a, double b) const {
    if (const auto truth = compared(operation, a, b)) return Constant::of_truth(*truth);
    const size_t choice = std::string_view("+-*/").find(operation);
    if (choice == std::string_view::npos) lexer_.fail("ptx.not_whole"_id);
    return Constant::of_real(std::array{a + b, a - b, a * b, a / b}[choice]);
  }

  // As in C, but that a remainder is always unsigned.
  Constant on_integers(std::string_view operation, const Constant& left, const Constant& right) const {
    const bool is_shift = operation == "<<" || operation == ">>";
    const bool is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift) || operation == "%";
    const auto widened = [=](int64_t bits) { return is_unsigned ? __int128_t{uint64_t(bits)} : __int128_t{bits}; };
    const __int128_t a = widened(left.bits);
    const __int128_t b = widened(right.bits);
    if (const auto truth = compared(operation, a, b)) return Constant::of_truth(*truth);
    if (operation == "&&") return Constant::of_truth(a != 0 && b != 0);
    if (operation == "||") return Constant::of_truth(a != 0 || b != 0);
    const bool divides = operation == "/" || operation == "%";
    if (divides && b == 0) lexer_.fail("ptx.by_zero"_id);
    const __int128_t divisor = divides ? b : 1;
    const auto by = std::min<uint64_t>(right.bits, 64);
    const std::array<__int128_t, 10> results{
        a + b, a - b, __int128_t(__uint128_t(a) * b), a / divisor, a % divisor, a & b, a | b, a ^ b, a << by, a >> by};
    return {.bits = int64_t(results[std::string_view("+-*/%&|^<>").find(operation[0])]), .is_unsigned = is_unsigned};
  }

  Lexer& lexer_;
};

}  // namespace

Operand parse_constant(Lexer& lexer) { return Evaluator(lexer).expression(0).operand(); }

int64_t parse_whole_constant(Lexer& lexer) {
  Evaluator evaluator(lexer);
  return evaluator.whole(evaluator.expression(0));
}

}  // namespace warploom::ptx
