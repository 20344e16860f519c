#include "app/debug/arithmetic.h"

#include <cmath>

#include "app/debug/live_block.h"

namespace warploom::debug {
namespace {

bool is_pointer(const Scalar& it) { return it.type->is(DataType::Kind::pointer); }
Scalar truth(bool value) { return {&boolean_type(), uint64_t(value)}; }

Scalar of_real(const DataType& type, double value) {
  Scalar it{&type, 0};
  store_elements(type.element, std::span<const double>(&value, 1), reinterpret_cast<std::byte*>(&it.bits));
  return it;
}

const DataType& promoted(const DataType& type) { return common_type(type, number_type(Element::i32)); }

template <typename T>
std::optional<bool> compare(std::string_view sign, T a, T b) {
  if (sign == "==" || sign == "!=") return (a == b) == (sign == "==");
  if (sign == "<" || sign == ">") return sign == "<" ? a < b : a > b;
  if (sign == "<=" || sign == ">=") return sign == "<=" ? a <= b : a >= b;
  return std::nullopt;
}

// A double holds a float's sum, product or quotient exactly enough that rounding it again does no harm.
Scalar apply_to_reals(std::string_view sign, const DataType& type, double a, double b) {
  if (const std::optional<bool> answer = compare(sign, a, b)) return truth(*answer);
  switch (sign[0]) {
    case '+': return of_real(type, a + b);
    case '-': return of_real(type, a - b);
    case '*': return of_real(type, a * b);
    case '/': return of_real(type, a / b);
    default: refuse("watch.needs_integers"_id, {{"sign", sign}});
  }
}

template <typename T>
Scalar apply_to_integers(std::string_view sign, const DataType& type, T a, T b) {
  if (const std::optional<bool> answer = compare(sign, a, b)) return truth(*answer);
  if ((sign == "/" || sign == "%") && b == 0) throw Absent{"absent.divides_by_zero"_id};
  const bool negates = std::is_signed_v<T> && b == T(-1);  // the host would trap on the lowest number
  if ((sign == "<<" || sign == ">>") && uint64_t(b) >= 8 * type.bytes) throw Absent{"absent.shifts_too_far"_id};
  switch (sign[0]) {
    case '+': return {&type, uint64_t(a + b)};
    case '-': return {&type, uint64_t(a - b)};
    case '*': return {&type, uint64_t(a * b)};
    case '/': return {&type, uint64_t(negates ? 0 - a : a / b)};
    case '%': return {&type, uint64_t(negates ? 0 : a % b)};
    case '&': return {&type, uint64_t(a & b)};
    case '|': return {&type, uint64_t(a | b)};
    case '^': return {&type, uint64_t(a ^ b)};
    case '<': return {&type, uint64_t(a) << b};
    default: return {&type, uint64_t(a >> b)};
  }
}

Scalar apply_to_pointer(std::string_view sign, const Scalar& pointer, const Scalar& other) {
  if (const std::optional<bool> answer = compare(sign, pointer.bits, uint64_t(other.whole()))) return truth(*answer);
  const int64_t step = std::max<int64_t>(int64_t(pointer.type->of->bytes), 1);
  if (sign == "-" && is_pointer(other))
    return {&number_type(Element::i64), uint64_t(int64_t(pointer.bits - other.bits) / step)};
  if ((sign != "+" && sign != "-") || is_pointer(other) || is_float(other.type->element))
    refuse("watch.not_for_pointers"_id, {{"sign", sign}});
  return {pointer.type, pointer.bits + (sign == "+" ? step : -step) * other.whole()};
}

}  // namespace

Scalar convert(const Scalar& value, const DataType& type) {
  if (type.is(DataType::Kind::boolean)) return truth(value.is_true());
  if (is_float(type.element)) return of_real(type, value.real());
  if (!is_float(value.type->element) || type.bytes != 4) return {&type, uint64_t(value.whole())};
  return {&type, uint64_t(is_signed(type.element) ? std::clamp<int64_t>(value.whole(), INT32_MIN, INT32_MAX)
                                                  : std::clamp<int64_t>(value.whole(), 0, UINT32_MAX))};
}

// Element's order is that of C's ranks. Halves are worked on as floats.
const DataType& common_type(const DataType& a, const DataType& b) {
  const Element higher = std::max({a.element, b.element, Element::i32});
  return number_type(is_float(higher) ? std::max(higher, Element::f32) : higher);
}

Scalar apply_unary(std::string_view sign, const Scalar& value) {
  if (sign == "!") return truth(!value.is_true());
  if (is_pointer(value)) refuse("watch.not_for_pointers"_id, {{"sign", sign}});
  const DataType& type = promoted(*value.type);
  if (sign == "+") return convert(value, type);
  if (!is_float(type.element)) return {&type, uint64_t(sign == "-" ? -value.whole() : ~value.whole())};
  if (sign == "~") refuse("watch.needs_integers"_id, {{"sign", sign}});
  return of_real(type, -value.real());
}

Scalar apply_binary(std::string_view sign, const Scalar& left, const Scalar& right) {
  if (is_pointer(left)) return apply_to_pointer(sign, left, right);
  if (is_pointer(right) && (sign == "+" || sign == "==" || sign == "!=")) return apply_to_pointer(sign, right, left);
  if (is_pointer(right)) refuse("watch.not_for_pointers"_id, {{"sign", sign}});
  const bool shifts = (sign == "<<" || sign == ">>") && !is_float(right.type->element);
  const DataType& type = shifts ? promoted(*left.type) : common_type(*left.type, *right.type);
  const Scalar a = convert(left, type);
  const Scalar b = shifts ? right : convert(right, type);
  if (is_float(type.element)) return apply_to_reals(sign, type, a.real(), b.real());
  return is_signed(type.element) ? apply_to_integers(sign, type, a.whole(), b.whole())
                                 : apply_to_integers(sign, type, uint64_t(a.whole()), uint64_t(b.whole()));
}

Scalar apply_function(std::string_view name, const std::vector<Scalar>& arguments) {
  const auto is = [&](std::initializer_list<std::string_view> names, size_t count) {
    return std::ranges::count(names, name) > 0 && arguments.size() == count;
  };
  if (is({"min", "max", "fminf", "fmaxf", "fmin", "fmax"}, 2)) {
    const bool first_is_less = apply_binary("<", arguments[0], arguments[1]).is_true();
    const bool wants_less = name.find("min") != std::string_view::npos;
    const bool takes_first =
        std::isnan(arguments[1].real()) || (first_is_less == wants_less && !std::isnan(arguments[0].real()));
    return convert(arguments[takes_first ? 0 : 1], common_type(*arguments[0].type, *arguments[1].type));
  }
  if (is({"abs", "fabs", "fabsf"}, 1)) return apply_unary(std::signbit(arguments[0].real()) ? "-" : "+", arguments[0]);
  if (is({"sqrt", "sqrtf"}, 1)) {
    const bool is_single = name == "sqrtf" || arguments[0].type->element == Element::f32;
    return of_real(number_type(is_single ? Element::f32 : Element::f64), std::sqrt(arguments[0].real()));
  }
  if (is({"isnan"}, 1)) return truth(std::isnan(arguments[0].real()));
  if (is({"isinf"}, 1)) return truth(std::isinf(arguments[0].real()));
  refuse("watch.no_function"_id, {{"name", name}});
}

}  // namespace warploom::debug
