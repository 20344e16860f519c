// f16 and bf16, alone or in pairs. Each is computed in double precision and rounded once.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/fusion.h"

namespace warploom::exec {
namespace {

using Values = std::array<double, 3>;
using Operation = std::function<double(const Values&)>;

// What a tensor copy fills in for an element outside its tensor. With .oob, such a factor makes the result zero.
constexpr uint16_t kOutOfBounds = 0x7ff7;

void arithmetic_on(Decoder& d, const std::vector<Slot>& from, const Operation& operation) {
  d.ignore({"rn", "approx"});
  const bool flushes = d.take("ftz");
  const bool saturates = d.take("sat");
  const bool relu = d.take("relu");
  const bool checks_bounds = d.take("oob");
  const FloatFormat format = format_of(d.type());
  const int halves = values_in(d.type());

  const auto one_half = [=](const Warp& warp, int lane, int shift) {
    Values in{};
    for (size_t i = 0; i < from.size(); ++i) {
      const auto bits = uint16_t(warp.get(from[i], lane) >> shift);
      if (checks_bounds && i < 2 && (bits & INT16_MAX) == kOutOfBounds) return 0U;
      in[i] = format.decode(flushes ? flushed(format, bits) : bits);
    }
    double value = operation(in);
    if (saturates) value = clamped_to_unit(value);
    if (relu && value <= 0) value = 0;
    if (flushes) value = flushed_result(format, value, Rounding::nearest_even);
    return format.encode(value) << shift;
  };
  d.emit([=, to = d.result(0, d.type())](Warp& warp) {
    for (const int lane : LanesOf(warp.active))
      warp.set(to, lane, one_half(warp, lane, 0) | (halves == 2 ? one_half(warp, lane, 16) : 0));
  });
}

void arithmetic(Decoder& d, size_t source_count, const Operation& operation) {
  if (d.operand_count() != 1 + source_count) d.unsupported("unsupported.operand_count"_id);
  if (d.instruction().types.size() != 1) d.unsupported("unsupported.types"_id);
  std::vector<Slot> from;
  for (size_t i = 1; i <= source_count; ++i) from.push_back(d.source(i, d.type()));
  arithmetic_on(d, from, operation);
}

void multiply(Decoder& d) {
  keep_factors(d, d.source(1, d.type()), d.source(2, d.type()));
  arithmetic(d, 2, [](const Values& in) { return in[0] * in[1]; });
}

template <int kSign>
void add_or_subtract(Decoder& d) {
  if (const std::optional<FusedOperands> fused = fused_operands(d)) {
    arithmetic_on(d, {fused->a, fused->b, fused->other}, [signs = *fused](const Values& in) {
      return sum_for_narrowing(signs.product_sign * in[0] * in[1], signs.other_sign * in[2]);
    });
  } else {
    arithmetic(d, 2, [](const Values& in) { return sum_for_narrowing(in[0], kSign * in[1]); });
  }
}

template <bool kMax>
void extreme(Decoder& d) {
  const bool keeps_nan = d.take("NaN");
  const bool by_magnitude = d.take("xorsign") && d.take("abs");
  arithmetic(d, 2, [=](const Values& in) {
    if (!by_magnitude) return extreme_of(in[0], in[1], kMax, keeps_nan);
    const double sign = std::signbit(in[0]) == std::signbit(in[1]) ? 1 : -1;
    return std::copysign(extreme_of(std::abs(in[0]), std::abs(in[1]), kMax, keeps_nan), sign);
  });
}

}  // namespace

const Family& half_family() {
  static const Family family{
      {Opcode::add, add_or_subtract<+1>},
      {Opcode::sub, add_or_subtract<-1>},
      {Opcode::mul, multiply},
      {Opcode::fma,
       [](Decoder& d) { arithmetic(d, 3, [](const Values& in) { return sum_for_narrowing(in[0] * in[1], in[2]); }); }},
      {Opcode::neg, [](Decoder& d) { arithmetic(d, 1, [](const Values& in) { return -in[0]; }); }},
      {Opcode::abs, [](Decoder& d) { arithmetic(d, 1, [](const Values& in) { return std::abs(in[0]); }); }},
      {Opcode::ex2, [](Decoder& d) { arithmetic(d, 1, [](const Values& in) { return std::exp2(in[0]); }); }},
      {Opcode::tanh, [](Decoder& d) { arithmetic(d, 1, [](const Values& in) { return std::tanh(in[0]); }); }},
      {Opcode::min, extreme<false>},
      {Opcode::max, extreme<true>},
  };
  return family;
}

}  // namespace warploom::exec
