// Operations that work on each cell alone.
#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/core/bytes.h"
#include "sim/core/rounding.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

// out[i] = function(in(0)[i], in(1)[i], ...), on bits.
template <typename Function>
void on_bits(Step& s, Function function) {
  Cells& out = s.out();
  const auto apply = [&](const auto&... in) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = function(in[i]...);
  };
  if constexpr (std::is_invocable_v<Function, uint64_t>) {
    apply(s.in(0, out.size()));
  } else if constexpr (std::is_invocable_v<Function, uint64_t, uint64_t>) {
    apply(s.in(0, out.size()), s.in(1, out.size()));
  } else {
    apply(s.in(0, out.size()), s.in(1, out.size()), s.in(2, out.size()));
  }
}

__extension__ using Wide = __int128;  // holds any 64-bit integer, with or without a sign

template <typename Function>
void on_integers(Step& s, bool has_sign, Function function) {
  const auto widen = [=, bits = bits_of(s.type(0).scalar)](uint64_t a) {
    return has_sign ? Wide{sign_extend(a, bits)} : Wide{a};
  };
  on_bits(s, [&, bits = bits_of(s.result_type().scalar)](auto... a) -> decltype(uint64_t(function(Wide(a)...))) {
    return low_bits(uint64_t(function(widen(a)...)), bits);
  });
}

Rounding rounding_numbered(int64_t mode) {
  return mode <= 3 ? Rounding(mode) : mode == 7 ? Rounding::nearest_away : Rounding::nearest_even;
}

// to_number and from_number for f32 and to nearest, which is most of all arithmetic.
constexpr auto kSingleToNumber = [](uint64_t bits) -> double { return std::bit_cast<float>(uint32_t(bits)); };
constexpr auto kSingleFromNumber = [](double value) -> uint64_t {
  return std::isnan(value) ? INT32_MAX : std::bit_cast<uint32_t>(float(value));
};

// Works in doubles and rounds once more, which for the basic operations gives the exact result.
// The approximate modes get that too.
template <typename Function>
void on_reals(Step& s, Function function, bool flushes = false, Rounding rounding = Rounding::nearest_even) {
  const Scalar from = s.type(0).scalar;
  const Scalar to = s.result_type().scalar;
  s.require(is_float(from));
  const auto flush = [least = flushes ? smallest_normal(from) : 0](double x) {
    return std::abs(x) < least ? std::copysign(0.0, x) : x;
  };
  const auto apply = [&](auto read, auto write) {
    on_bits(s, [=](auto... a) -> decltype(uint64_t(function(double(a)...))) {
      return write(flush(function(flush(read(a))...)));
    });
  };
  if (from == Scalar::f32 && to == Scalar::f32 && rounding == Rounding::nearest_even)
    return apply(kSingleToNumber, kSingleFromNumber);
  apply([=](uint64_t bits) { return to_number(from, bits); },
        [=](double value) { return from_number(to, value, rounding); });
}

// `nearest` is the host's own operation, and `exact` the same one for rounding in a direction.
template <typename Nearest, typename Exact>
void rounded(Step& s, Nearest nearest, Exact exact) {
  const Rounding rounding = rounding_numbered(s.op.attributes[0]);
  const bool is_directed = rounding != Rounding::nearest_even && rounding != Rounding::nearest_away;
  const auto either = [=, is_wide = s.result_type().scalar == Scalar::f64](auto... a) -> decltype(nearest(a...)) {
    return !is_directed ? nearest(a...) : is_wide ? exact(a...).rounded(rounding) : exact(a...).for_narrowing(rounding);
  };
  on_reals(s, either, s.op.has_flag(0), rounding);
}

bool is_signed(const Step& s) { return s.op.attributes[0] == 1; }

template <typename T>
bool compare(int64_t predicate, T a, T b) {
  return std::array{a == b, a != b, a<b, a <= b, a> b, a >= b}[uint64_t(predicate) % 6];
}

void compare_reals(Step& s) {
  const bool is_ordered = s.op.attributes[1] == 1;
  on_reals(
      s, [&](double a, double b) { return std::isunordered(a, b) ? !is_ordered : compare(s.op.attributes[0], a, b); });
}

template <bool kWantsGreater>
void extreme(Step& s) {
  const auto choose = [keeps_nan = s.op.has_flag(0)](double a, double b) -> double {
    if (std::isunordered(a, b)) return keeps_nan ? NAN : std::isnan(a) ? b : a;
    const bool is_less = a < b || (a == b && std::signbit(a));
    return is_less == kWantsGreater ? b : a;
  };
  on_reals(s, choose, s.op.has_flag(1));
}

void fused_multiply_add(Step& s) {
  const auto nearest = [is_wide = s.type(0).scalar == Scalar::f64](double a, double b, double c) {
    return is_wide ? std::fma(a, b, c) : sum_for_narrowing(a * b, c);
  };
  rounded(s, nearest, Unrounded::fused);
}

void real_to_real(Step& s) {
  on_reals(s, [](double a) { return a; }, s.op.has_flag(0), rounding_numbered(s.op.attributes[0]));
}

// Division by zero is undefined. Here it gives all ones.
void divide(Step& s) {
  on_integers(s, is_signed(s), [rounding = rounding_numbered(s.op.attributes[1])](Wide a, Wide b) -> Wide {
    if (b == 0) return -1;
    const bool is_negative = (a < 0) != (b < 0);
    const int adjustment = rounding == Rounding::up && !is_negative    ? 1
                           : rounding == Rounding::down && is_negative ? -1
                                                                       : 0;
    return a / b + (a % b != 0 ? adjustment : 0);
  });
}

void real_to_integer(Step& s) {
  const int bits = bits_of(s.result_type().scalar);
  const Wide least = is_signed(s) ? -(Wide{1} << (bits - 1)) : 0;
  const Wide most = (Wide{1} << (bits - is_signed(s))) - 1;
  on_bits(s, [&, from = s.type(0).scalar](uint64_t a) {
    const double value = to_number(from, a);
    return std::isnan(value)
               ? 0
               : low_bits(uint64_t(std::clamp(Wide(std::clamp(value, -0x1p70, 0x1p70)), least, most)), bits);
  });
}

void integer_to_real(Step& s) {
  on_integers(s, is_signed(s), [to = s.result_type().scalar, rounding = rounding_numbered(s.op.attributes[1])](Wide a) {
    const auto near = double(a);
    const auto rest = double(a - Wide(near));
    if (rest == 0) return from_number(to, near, rounding);
    const Unrounded exact = Unrounded::sum(near, rest);
    return from_number(to, to == Scalar::f64 ? exact.rounded(rounding) : exact.for_narrowing(rounding), rounding);
  });
}

void integer_power(Step& s) {
  on_bits(s, [scalar = s.type(0).scalar, exponent = s.type(1).scalar](uint64_t a, uint64_t b) {
    return from_number(scalar, std::pow(to_number(scalar, a), to_number(exponent, b)));
  });
}

void offset(Step& s) {
  on_bits(s, [bytes = bytes_of(s.type(0).pointee), bits = bits_of(s.type(1).scalar)](
                 uint64_t address, uint64_t elements) { return address + sign_extend(elements, bits) * bytes; });
}

void keep_bits(Step& s) { s.out() = s.in(0, s.out().size()); }
int shift_of(Wide amount) { return int(std::min<uint64_t>(uint64_t(amount), 64)); }
uint64_t sign_bit(const Step& s) { return uint64_t{1} << (bits_of(s.type(0).scalar) - 1); }

// clang-format off
constexpr auto kArithmetic = std::to_array<OpKind>({
    {2,   "addf",   "tfeoo",  [](Step& s) { rounded(s, std::plus(), Unrounded::sum); }},
    {103, "subf",   "tfeoo",  [](Step& s) { rounded(s, std::minus(), [](double a, double b) { return Unrounded::sum(a, -b); }); }},
    {76,  "mulf",   "tfeoo",  [](Step& s) { rounded(s, std::multiplies(), Unrounded::product); }},
    {20,  "divf",   "tfeoo",  [](Step& s) { rounded(s, std::divides(), Unrounded::quotient); }},
    {100, "sqrt",   "tfeo",   [](Step& s) { rounded(s, [](double a) { return std::sqrt(a); }, Unrounded::root); }},
    {40,  "fma",    "tfeooo", fused_multiply_add},
    {89,  "remf",   "too",    [](Step& s) { on_reals(s, [](double a, double b) { return std::fmod(a, b); }); }},
    {0,   "absf",   "to",     [](Step& s) { on_bits(s, [sign = sign_bit(s)](uint64_t a) { return a & ~sign; }); }},
    {79,  "negf",   "to",     [](Step& s) { on_bits(s, [sign = sign_bit(s)](uint64_t a) { return a ^ sign; }); }},
    {69,  "maxf",   "tfoo",   extreme<true>},
    {71,  "minf",   "tfoo",   extreme<false>},
    {14,  "cmpf",   "teeoo",  compare_reals},
    {13,  "ceil",   "to",     [](Step& s) { on_reals(s, [](double a) { return std::ceil(a); }); }},
    {39,  "floor",  "to",     [](Step& s) { on_reals(s, [](double a) { return std::floor(a); }); }},
    {93,  "rsqrt",  "tfo",    [](Step& s) { on_reals(s, [](double a) { return 1 / std::sqrt(a); }, s.op.has_flag(0)); }},
    {23,  "exp",    "teo",    [](Step& s) { on_reals(s, [](double a) { return std::exp(a); }); }},
    {24,  "exp2",   "tfo",    [](Step& s) { on_reals(s, [](double a) { return std::exp2(a); }, s.op.has_flag(0)); }},
    {63,  "log",    "to",     [](Step& s) { on_reals(s, [](double a) { return std::log(a); }); }},
    {64,  "log2",   "to",     [](Step& s) { on_reals(s, [](double a) { return std::log2(a); }); }},
    {84,  "pow",    "too",    [](Step& s) { on_reals(s, [](double a, double b) { return std::pow(a, b); }); }},
    {121, "powi",   "too",    integer_power},
    {98,  "sin",    "to",     [](Step& s) { on_reals(s, [](double a) { return std::sin(a); }); }},
    {18,  "cos",    "to",     [](Step& s) { on_reals(s, [](double a) { return std::cos(a); }); }},
    {105, "tan",    "to",     [](Step& s) { on_reals(s, [](double a) { return std::tan(a); }); }},
    {99,  "sinh",   "to",     [](Step& s) { on_reals(s, [](double a) { return std::sinh(a); }); }},
    {19,  "cosh",   "to",     [](Step& s) { on_reals(s, [](double a) { return std::cosh(a); }); }},
    {106, "tanh",   "teo",    [](Step& s) { on_reals(s, [](double a) { return std::tanh(a); }); }},
    {110, "atan2",  "too",    [](Step& s) { on_reals(s, [](double a, double b) { return std::atan2(a, b); }); }},

    {3,   "addi",   "teoo",   [](Step& s) { on_integers(s, false, [](Wide a, Wide b) { return a + b; }); }},
    {104, "subi",   "teoo",   [](Step& s) { on_integers(s, false, [](Wide a, Wide b) { return a - b; }); }},
    {78,  "muli",   "teoo",   [](Step& s) { on_integers(s, false, [](Wide a, Wide b) { return a * b; }); }},
    {77,  "mulhii", "too",    [](Step& s) { on_integers(s, false, [bits = bits_of(s.type(0).scalar)](Wide a, Wide b) { return a * b >> bits; }); }},
    {21,  "divi",   "teeoo",  divide},
    {90,  "remi",   "teoo",   [](Step& s) { on_integers(s, is_signed(s), [](Wide a, Wide b) { return b == 0 ? -1 : a % b; }); }},
    {1,   "absi",   "to",     [](Step& s) { on_integers(s, true, [](Wide a) { return a < 0 ? -a : a; }); }},
    {80,  "negi",   "teo",    [](Step& s) { on_integers(s, true, [](Wide a) { return -a; }); }},
    {70,  "maxi",   "teoo",   [](Step& s) { on_integers(s, is_signed(s), [](Wide a, Wide b) { return std::max(a, b); }); }},
    {72,  "mini",   "teoo",   [](Step& s) { on_integers(s, is_signed(s), [](Wide a, Wide b) { return std::min(a, b); }); }},
    {15,  "cmpi",   "teeoo",  [](Step& s) { on_integers(s, s.op.attributes[1] == 1, [&](Wide a, Wide b) { return compare(s.op.attributes[0], a, b); }); }},
    {96,  "shli",   "teoo",   [](Step& s) { on_integers(s, false, [](Wide a, Wide b) { return a << shift_of(b); }); }},
    {97,  "shri",   "teoo",   [](Step& s) { on_integers(s, is_signed(s), [](Wide a, Wide b) { return a >> shift_of(b); }); }},
    {4,   "andi",   "too",    [](Step& s) { on_bits(s, [](uint64_t a, uint64_t b) { return a & b; }); }},
    {82,  "ori",    "too",    [](Step& s) { on_bits(s, [](uint64_t a, uint64_t b) { return a | b; }); }},
    {108, "xori",   "too",    [](Step& s) { on_bits(s, [](uint64_t a, uint64_t b) { return a ^ b; }); }},
    {95,  "select", "tooo",   [](Step& s) { on_bits(s, [](uint64_t is, uint64_t a, uint64_t b) { return is != 0 ? a : b; }); }},

    {37,  "exti",   "teo",    [](Step& s) { on_integers(s, is_signed(s), [](Wide a) { return a; }); }},
    {107, "trunci", "teo",    [](Step& s) { on_integers(s, false, [](Wide a) { return a; }); }},
    {42,  "ftof",   "teo",    real_to_real},
    {43,  "ftoi",   "tFeeo",  real_to_integer},
    {59,  "itof",   "teeo",   integer_to_real},
    {81,  "offset", "too",    offset},
    {9,   "bitcast",    "to",  keep_bits},
    {51,  "int_to_ptr", "to",  keep_bits},
    {86,  "ptr_to_int", "to",  keep_bits},
    {87,  "ptr_to_ptr", "to",  keep_bits},
    {91,  "reshape",    "to",  keep_bits},
});
// clang-format on

}  // namespace

std::span<const OpKind> arithmetic_operations() { return kArithmetic; }

}  // namespace warploom::tile
