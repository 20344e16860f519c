// Single and double precision. The host does the arithmetic that rounds to nearest, which is nearly all of it.
// Approximate instructions get the correctly rounded result, which is within their documented error.
#include <numbers>

#include "sim/core/rounding.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/fusion.h"
#include "sim/exec/instructions/odd_operands.h"
#include "sim/kernel/fusion.h"

namespace warploom::exec {
namespace {

using ptx::Type;

template <typename T, typename>
using Repeat = T;

// to = usual(from...) for all lanes at once. Only if one comes to the least normal number does exact() decide.
template <typename Usual, typename Exactly, typename... Slots>
void flushing(Decoder& d, Slot to, Usual usual, Exactly exact, Slots... from) {
  d.emit_vectorised([=](Warp& warp) {
    constexpr uint32_t kLeast = to_word(std::numeric_limits<float>::min());
    // A loop for each stage. Put in one, the stages' tests become branches, and the lanes go one by one.
    const auto all_flushed = [](const uint32_t* words) {
      Lanes<float> values;
      for (int lane = 0; lane < kWarpSize; ++lane) values[lane] = flushed(from_word<float>(words[lane]));
      return values;
    };
    Lanes<uint32_t> results;
    [&](const auto&... in) {
      for (int lane = 0; lane < kWarpSize; ++lane) results[lane] = to_word(float(usual(in[lane]...)));
    }(all_flushed(warp.lanes<uint32_t>(from).data())...);
    uint32_t is_in_doubt = 0;
    for (uint32_t& result : results) {
      result = to_word(canonical(flushed(from_word<float>(result))));
      is_in_doubt |= uint32_t((result & INT32_MAX) == kLeast);
    }
    for (const int lane : LanesOf(is_in_doubt != 0 ? warp.active : 0))
      results[lane] = to_word(exact(from_word<float>(warp.lanes<uint32_t>(from)[lane])...));
    warp.write<uint32_t>(to, warp.active, [&](int lane) { return results[lane]; });
  });
  d.works_on(Type::f32, Type::f32, to, {from...});
}

// to = operation(from...) to nearest, under the instruction's .ftz and .sat.
template <Loop kLoop, typename Operation, typename... Slots>
void arithmetic_on(Decoder& d, Operation operation, Slots... from) {
  d.ignore({"rn", "approx", "full"});
  const bool flushes = d.take("ftz");
  const bool saturates = d.take("sat");
  with_float(d, d.type(), [&]<typename T>(T) {
    const Slot to = d.result(0, d.type());
    if (!flushes && !saturates) {
      compute<kLoop>(d, to, [=](Repeat<T, Slots>... in) { return with_payload(T(operation(in...)), in...); }, from...);
      return;
    }
    const auto with_modes = [=](Repeat<T, Slots>... in) {
      T result = flushes ? flushed(T(operation(flushed(in)...))) : T(operation(in...));
      // A result is flushed if it would be subnormal with all its digits, even where it rounds up to a normal one.
      constexpr T kLeast = std::numeric_limits<T>::min();
      if (flushes && std::abs(result) == kLeast && std::abs(T(2 * operation(double(flushed(in))...))) < 2 * kLeast)
        result *= 0;
      return saturates ? clamped_to_unit(result) : canonical(result);
    };
    if constexpr (kLoop == Loop::vector && std::is_same_v<T, float>) {
      if (!saturates) return flushing(d, to, operation, with_modes, from...);
    }
    compute<Loop::scalar>(d, to, with_modes, from...);
  });
}

Slot widened(Decoder& d, Slot narrow, Type type) {
  const Slot wide = d.layout().temporary(4);
  compute<Loop::scalar>(
      d, wide, [format = format_of(type)](uint16_t bits) { return float(format.decode(bits)); }, narrow);
  return wide;
}

// In add.f32.f16 and its kin, all sources but the last have the narrow type, and are widened first.
template <size_t kSources>
std::array<Slot, kSources> sources_of(Decoder& d) {
  if (d.operand_count() != 1 + kSources) d.unsupported("unsupported.operand_count"_id);
  const Type narrow = d.instruction().types.back();
  if (narrow != d.type() && (d.type() != Type::f32 || (narrow != Type::f16 && narrow != Type::bf16)))
    d.unsupported("unsupported.types"_id);
  std::array<Slot, kSources> from;
  for (size_t i = 0; i < kSources; ++i) {
    const Type type = i + 1 < kSources ? narrow : d.type();
    from[i] = d.source(1 + i, type);
    if (type != d.type()) from[i] = widened(d, from[i], type);
  }
  return from;
}

template <size_t kSources, Loop kLoop = Loop::vector, typename Operation>
void arithmetic(Decoder& d, Operation operation) {
  std::apply([&](auto... slots) { arithmetic_on<kLoop>(d, operation, slots...); }, sources_of<kSources>(d));
}

using Exact = std::function<Unrounded(double a, double b, double c)>;

// The slow road: for rounding in a direction, and for .f32x2.
void exactly(Decoder& d, const Exact& operation, const std::array<Slot, 3>& from) {
  const Rounding rounding = d.take_rounding().value_or(Rounding::nearest_even);
  const bool flushes = d.take("ftz");
  const bool saturates = d.take("sat");
  const auto single = [=](uint64_t a, uint64_t b, uint64_t c) -> uint64_t {
    const auto read = [=](uint32_t word) { return from_word<float>(flushes ? flushed(kF32, word) : word); };
    double value = operation(read(a), read(b), read(c)).for_narrowing(rounding);
    if (saturates) value = clamped_to_unit(value);
    return kF32.encode(flushes ? flushed_result(kF32, value, rounding) : value, rounding);
  };
  const auto whole = [=, type = d.type()](uint64_t a, uint64_t b, uint64_t c) {
    if (type != Type::f64) return single(a, b, c) | (type == Type::f32x2 ? single(a >> 32, b >> 32, c >> 32) << 32 : 0);
    const auto [x, y, z] = std::array{from_word<double>(a), from_word<double>(b), from_word<double>(c)};
    return to_word(with_payload(operation(x, y, z).rounded(rounding), x, y, z));
  };
  d.emit([=, to = d.result(0, d.type())](Warp& warp) {
    for (const int lane : LanesOf(warp.active))
      warp.set(to, lane, whole(warp.get(from[0], lane), warp.get(from[1], lane), warp.get(from[2], lane)));
  });
}

bool host_can_round(const Decoder& d) {
  const ptx::Instruction& it = d.instruction();
  return d.type() != Type::f32x2 && !it.has("rz") && !it.has("rm") && !it.has("rp");
}

// product_sign × a × b + addend_sign × c, where the host cannot round it.
void fused_exactly(Decoder& d, const FusedOperands& in) {
  const bool is_plain = d.type() == Type::f32 && !d.instruction().has("ftz") && !d.instruction().has("sat");
  if (!is_plain) {
    exactly(d,
            [=](double a, double b, double c) { return Unrounded::fused(in.product_sign * a, b, in.other_sign * c); },
            {in.a, in.b, in.other});
    return;
  }
  const auto directed = [=, rounding = Rounding(1 + d.require_one_of({"rz", "rm", "rp"}))](float a, float b, float c) {
    return canonical(fused_directed(in.product_sign * a, b, in.other_sign * c, rounding));
  };
  compute(d, d.result(0, Type::f32), directed, in.a, in.b, in.other);
}

Slot constant_of(Decoder& d, float value) {
  const uint64_t single = to_word(value);
  const uint64_t bits = d.type() == Type::f64 ? to_word(double{value}) : single << 32 | single;
  return d.layout().constant(d.type() == Type::f32 ? single : bits, lane_bytes_of(d.type()));
}

void product_of(Decoder& d, Slot left, Slot right) {
  keep_factors(d, left, right);
  if (host_can_round(d)) {
    arithmetic_on<Loop::vector>(d, [](auto a, auto b) { return a * b; }, left, right);
    d.means(Formula::multiply);
  } else {
    // Adding this zero changes no product, not even the sign of another zero.
    fused_exactly(d, {left, right, constant_of(d, d.instruction().has("rm") ? 0.0F : -0.0F), 1, 1});
  }
}

void multiply(Decoder& d) {
  if (const auto in = fused_operands(d)) {
    // The multiplier can scale its product by a small power of two before it rounds it.
    exactly(
        d,
        [sign = in->product_sign](double a, double b, double scale) { return Unrounded::product(a * b, sign * scale); },
        {in->a, in->b, in->other});
    return;
  }
  const auto [left, right] = sources_of<2>(d);
  product_of(d, left, right);
}

template <int kSign>
void add_or_subtract(Decoder& d) {
  const std::optional<FusedOperands> in = fused_operands(d);
  if (in && host_can_round(d)) {
    const auto fused = [first = in->product_sign, second = in->other_sign](auto a, auto b, auto c) {
      return std::fma(first * a, b, second * c);
    };
    arithmetic_on<Loop::vector>(d, fused, in->a, in->b, in->other);
    d.means(Formula::multiply_add,
            (in->product_sign < 0 ? Formula::negates_product : 0) | (in->other_sign < 0 ? Formula::negates_addend : 0));
  } else if (in) {
    fused_exactly(d, *in);
  } else if (host_can_round(d)) {
    arithmetic<2>(d, [](auto a, auto b) { return kSign > 0 ? a + b : a - b; });
    d.means(kSign > 0 ? Formula::add : Formula::subtract);
  } else {
    const auto [first, second] = sources_of<2>(d);
    fused_exactly(d, {first, constant_of(d, 1), second, 1, kSign});
  }
}

void fused_multiply_add(Decoder& d) {
  if (host_can_round(d)) {
    arithmetic<3>(d, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
    d.means(Formula::multiply_add);
  } else {
    const auto [a, b, c] = sources_of<3>(d);
    fused_exactly(d, {a, b, c, 1, 1});
  }
}

// Division is a routine and not one instruction, and of two NaNs it keeps the first.
void quotient_of(Decoder& d, Slot dividend, Slot divisor) {
  if (host_can_round(d)) {
    arithmetic_on<Loop::vector>(d, [](auto a, auto /*a_again*/, auto b) { return a / b; }, dividend, dividend, divisor);
    d.means(Formula::divide);
  } else {
    exactly(d, [](double a, double /*a_again*/, double b) { return Unrounded::quotient(a, b); },
            {dividend, dividend, divisor});
  }
}

void reciprocal_of(Decoder& d) {
  watch_for_odd_operands(d);
  quotient_of(d, constant_of(d, 1), sources_of<1>(d)[0]);
}

void divide(Decoder& d) {
  watch_for_odd_operands(d);
  const auto [dividend, divisor] = sources_of<2>(d);
  if (const std::optional<float> reciprocal = reciprocal_in_place_of(d.instruction())) {
    product_of(d, dividend, constant_of(d, *reciprocal));
  } else if (d.instruction().has("approx")) {
    // The fast division multiplies by a reciprocal that is flushed to zero for a huge divisor.
    const auto fast = [](auto a, auto b) { return std::abs(b) > 0x1p126 ? a * (0 / b) : a / b; };
    arithmetic_on<Loop::scalar>(d, fast, dividend, divisor);
  } else {
    quotient_of(d, dividend, divisor);
  }
}

void square_root(Decoder& d) {
  watch_for_odd_operands(d);
  if (host_can_round(d)) {
    // The sign changes no number. Without it, clang takes a bare root's NaN to be as good as the GPU's own.
    arithmetic<1>(d, [](auto a) { return std::copysign(std::sqrt(a), a); });
  } else {
    const Slot square = sources_of<1>(d)[0];
    exactly(d, [](double a, double, double) { return Unrounded::root(a); }, {square, square, square});
  }
}

void absolute(Decoder& d) {
  arithmetic<1>(d, [](auto a) { return std::abs(a); });
  d.means(Formula::absolute);
}

void negate(Decoder& d) {
  arithmetic<1>(d, [](auto a) { return -a; });
  d.means(Formula::negate);
}

template <bool kMax>
void extreme(Decoder& d) {
  const bool keeps_nan = d.take("NaN");
  const bool by_magnitude = d.take("xorsign") && d.take("abs");
  const auto pick = [=]<typename T>(T a, T b) {
    if (!by_magnitude) return extreme_of(a, b, kMax, keeps_nan);
    return std::copysign(extreme_of(std::abs(a), std::abs(b), kMax, keeps_nan),
                         std::signbit(a) == std::signbit(b) ? T{1} : T{-1});
  };
  if (d.operand_count() == 4) {
    arithmetic<3, Loop::scalar>(d, [=](auto a, auto b, auto c) { return pick(pick(a, b), c); });
  } else if (d.type() == Type::f32 && !keeps_nan && !by_magnitude) {
    arithmetic<2>(d, [](auto a, auto b) { return extreme_of<kMax>(float(a), float(b)); });
    d.means(kMax ? Formula::maximum : Formula::minimum);
  } else {
    arithmetic<2, Loop::scalar>(d, pick);
  }
}

template <double (*kFunction)(double), Loop kLoop = Loop::scalar>
void approximate(Decoder& d) {
  arithmetic<1, kLoop>(d, [](auto a) { return kFunction(a); });
}

double reciprocal_root(double a) { return 1 / std::sqrt(a); }

// Good to the last digits of a double within a float's range, and with no call that would hold up the other lanes.
// The whole part of `a` goes straight into the exponent, and the rest into the series for e to the x.
double power_of_two(double a) {
  constexpr double kRounder = 0x1.8p52;  // a sum with it has the nearest whole number in its last bits
  const float within = extreme_of<false>(extreme_of<true>(float(a), -200), 200);
  const double shifted = within + kRounder;
  const double x = (within - (shifted - kRounder)) * std::numbers::ln2;
  // Four terms at a time, so that the sums need not wait for each other.
  const double square = x * x;
  const auto four_terms = [=](double first, double n) {
    const double third = first / ((n + 1) * (n + 2));
    return first + first / (n + 1) * x + (third + third / (n + 3) * x) * square;
  };
  const double fourth = square * square;
  const double late = four_terms(1.0 / 40'320, 8) + fourth * (1.0 / 479'001'600);
  const double series = four_terms(1, 0) + fourth * (four_terms(1.0 / 24, 4) + fourth * late);
  const double power = series * std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52);
  return std::bit_cast<double>(std::bit_cast<uint64_t>(power) | (0 - uint64_t(std::isnan(a))));  // all ones is a NaN
}

void classify(Decoder& d) {
  const int test = d.require_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  with_float(d, d.type(), [&]<typename T>(T) {
    each_lane(d, [=](T a) {
      const bool is_normal = std::isnormal(a) || a == 0;
      return std::array{std::isfinite(a), std::isinf(a), !std::isnan(a),
                        std::isnan(a),    is_normal,     std::isfinite(a) && !is_normal}[test];
    });
  });
}

}  // namespace

const Family& float_family() {
  static const Family family{
      {Opcode::add, add_or_subtract<+1>},
      {Opcode::sub, add_or_subtract<-1>},
      {Opcode::mul, multiply},
      {Opcode::fma, fused_multiply_add},
      {Opcode::mad, fused_multiply_add},
      {Opcode::div, divide},
      {Opcode::rcp, reciprocal_of},
      {Opcode::sqrt, square_root},
      {Opcode::abs, absolute},
      {Opcode::neg, negate},
      {Opcode::min, extreme<false>},
      {Opcode::max, extreme<true>},
      {Opcode::rsqrt, approximate<reciprocal_root, Loop::vector>},
      {Opcode::sin, approximate<std::sin>},
      {Opcode::cos, approximate<std::cos>},
      {Opcode::lg2, approximate<std::log2>},
      {Opcode::ex2, approximate<power_of_two, Loop::vector>},
      {Opcode::tanh, approximate<std::tanh>},
      {Opcode::testp, classify},
      {Opcode::copysign,
       [](Decoder& d) {
         with_float(d, d.type(),
                    [&]<typename T>(T) { lanewise(d, [](T sign, T value) { return std::copysign(value, sign); }); });
       }},
  };
  return family;
}

}  // namespace warploom::exec
