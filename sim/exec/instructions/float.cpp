// Single and double precision. The host does the IEEE arithmetic, in the instruction's rounding mode.
// Approximate instructions get the correctly rounded result, which is within their documented error.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

template <typename T, typename>
using Repeat = T;

// to = operation(from...), under the instruction's rounding, .ftz and .sat.
template <Loop kLoop, typename Operation, typename... Slots>
void arithmetic_on(Decoder& d, Operation operation, Slots... from) {
  d.ignore({"approx", "full"});
  const Rounding rounding = d.take_rounding().value_or(Rounding::nearest_even);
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
    compute<Loop::scalar>(d, to, with_modes, from...);
  });
  d.round_last(rounding);
}

template <size_t kSources, Loop kLoop = Loop::vector, typename Operation>
void arithmetic(Decoder& d, Operation operation) {
  if (d.operand_count() != 1 + kSources) d.unsupported("unsupported.operand_count"_id);
  std::array<Slot, kSources> from;
  for (size_t i = 0; i < kSources; ++i) from[i] = d.source(1 + i, d.type());
  std::apply([&](auto... slots) { arithmetic_on<kLoop>(d, operation, slots...); }, from);
}

void multiply(Decoder& d) {
  if (const auto* factors = d.kept_factors(d.index())) {
    for (int i = 0; i < 2; ++i) copy(d, (*factors)[i], d.source(1 + i, d.type()));
  }
  arithmetic<2>(d, [](auto a, auto b) { return a * b; });
}

// Where ptxas fused this with a multiplication, the product must not be rounded first.
template <int kSign>
void add_or_subtract(Decoder& d) {
  const int multiply = d.kernel().lowering[d.index()].fusion.multiply;
  const auto* factors = d.kept_factors(multiply);
  if (factors == nullptr) {
    arithmetic<2>(d, [](auto a, auto b) { return kSign > 0 ? a + b : a - b; });
    return;
  }
  const ptx::Operand& first = d.operand(1);
  const bool product_first =
      first.is(ptx::Operand::Kind::reg) && first.index == d.kernel().instruction(multiply).operands[0].index;
  const float product_sign = product_first ? 1 : kSign;
  const float addend_sign = product_first ? kSign : 1;
  arithmetic_on<Loop::vector>(
      d, [=](auto a, auto b, auto c) { return std::fma(product_sign * a, b, addend_sign * c); }, (*factors)[0],
      (*factors)[1], d.source(product_first ? 2 : 1, d.type()));
}

void fused_multiply_add(Decoder& d) {
  arithmetic<3>(d, [](auto a, auto b, auto c) { return std::fma(a, b, c); });
}

// The fast division multiplies by a reciprocal that is flushed to zero for a huge divisor.
void divide(Decoder& d) {
  if (d.instruction().has("approx")) {
    arithmetic<2, Loop::scalar>(d, [](auto a, auto b) { return std::abs(b) > 0x1p126 ? a * (0 / b) : a / b; });
  } else {
    // Division is a routine and not one instruction, and of two NaNs it keeps the first.
    const Slot dividend = d.source(1, d.type());
    const auto quotient = [](auto a, auto /*a_again*/, auto b) { return a / b; };
    arithmetic_on<Loop::vector>(d, quotient, dividend, dividend, d.source(2, d.type()));
  }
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
  } else {
    arithmetic<2, Loop::scalar>(d, pick);
  }
}

template <double (*kFunction)(double)>
void approximate(Decoder& d) {
  arithmetic<1, Loop::scalar>(d, [](auto a) { return kFunction(a); });
}

double reciprocal_root(double a) { return 1 / std::sqrt(a); }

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
      {Opcode::rcp, [](Decoder& d) { arithmetic<1>(d, [](auto a) { return 1 / a; }); }},
      {Opcode::sqrt, [](Decoder& d) { arithmetic<1>(d, [](auto a) { return std::sqrt(a); }); }},
      {Opcode::abs, [](Decoder& d) { arithmetic<1>(d, [](auto a) { return std::abs(a); }); }},
      {Opcode::neg, [](Decoder& d) { arithmetic<1>(d, [](auto a) { return -a; }); }},
      {Opcode::min, extreme<false>},
      {Opcode::max, extreme<true>},
      {Opcode::rsqrt, approximate<reciprocal_root>},
      {Opcode::sin, approximate<std::sin>},
      {Opcode::cos, approximate<std::cos>},
      {Opcode::lg2, approximate<std::log2>},
      {Opcode::ex2, approximate<std::exp2>},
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
