// f16 and bf16, alone or in pairs. Each is computed in double precision and rounded once.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/fusion.h"
#include "sim/exec/instructions/halves.h"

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

void require_sources(const Decoder& d, size_t count) {
  if (d.operand_count() != 1 + count) d.unsupported("unsupported.operand_count"_id);
}

void arithmetic(Decoder& d, size_t source_count, const Operation& operation) {
  require_sources(d, source_count);
  if (d.instruction().types.size() != 1) d.unsupported("unsupported.types"_id);
  std::vector<Slot> from;
  for (size_t i = 1; i <= source_count; ++i) from.push_back(d.source(i, d.type()));
  arithmetic_on(d, from, operation);
}

// product_sign × a × b + other_sign × other. With no modifier, which is usual, it gets vector code.
void fuse(Decoder& d, const FusedOperands& in) {
  const auto exactly = [=](double a, double b, double c) {
    return sum_to_odd(in.product_sign * a * b, in.other_sign * c);
  };
  if (d.instruction().types.size() != 1) d.unsupported("unsupported.types"_id);
  if (std::ranges::any_of(d.instruction().modifiers, [](std::string_view it) { return it != "rn"; }))
    return arithmetic_on(d, {in.a, in.b, in.other}, [=](const Values& it) { return exactly(it[0], it[1], it[2]); });
  d.ignore({"rn"});
  with_half_format(d.type(), [&]<typename Format>(Format) {
    const auto one = [=](uint32_t a, uint32_t b, uint32_t c) {
      return narrow<Format>(exactly(Format::widen(a), Format::widen(b), Format::widen(c)));
    };
    const auto two = [=](uint32_t a, uint32_t b, uint32_t c) {
      return one(a, b, c) | one(a >> 16, b >> 16, c >> 16) << 16;
    };
    const Slot to = d.result(0, d.type());
    values_in(d.type()) == 2 ? compute(d, to, two, in.a, in.b, in.other) : compute(d, to, one, in.a, in.b, in.other);
  });
}

Slot pair_of(Decoder& d, double value) { return d.layout().constant(format_of(d.type()).encode(value) * 0x1'0001, 4); }

// Adding this zero changes no product, not even the sign of another zero.
void multiply(Decoder& d) {
  require_sources(d, 2);
  keep_factors(d, d.source(1, d.type()), d.source(2, d.type()));
  fuse(d, {d.source(1, d.type()), d.source(2, d.type()), pair_of(d, -0.0), 1, 1});
}

void multiply_add(Decoder& d) {
  require_sources(d, 3);
  fuse(d, {d.source(1, d.type()), d.source(2, d.type()), d.source(3, d.type()), 1, 1});
}

template <int kSign>
void add_or_subtract(Decoder& d) {
  require_sources(d, 2);
  const std::optional<FusedOperands> fused = fused_operands(d);
  fuse(d, fused ? *fused : FusedOperands{d.source(1, d.type()), pair_of(d, 1), d.source(2, d.type()), 1, kSign});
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
      {Opcode::fma, multiply_add},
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
