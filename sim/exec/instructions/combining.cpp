#include "sim/exec/instructions/combining.h"

#include "sim/core/bytes.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;

uint64_t combine_floats(Combination operation, Type type, uint64_t a, uint64_t b, Space space) {
  if (type == Type::f64) {
    const auto x = from_word<double>(a);
    const auto y = from_word<double>(b);
    if (space == Space::shared) return to_word(with_payload(x + y, y, x));
    return std::isnan(y) ? b : std::isnan(x) ? a : to_word(x + y);
  }
  if (type == Type::f32) {
    const auto x = from_word<float>(a);
    const auto y = from_word<float>(b);
    return to_word(space == Space::shared ? canonical(x + y) : sum_in_l2(x, y));
  }
  const FloatFormat format = format_of(type);
  uint64_t result = 0;
  for (int shift = 0; shift < 16 * values_in(type); shift += 16) {
    const double x = format.decode(uint16_t(a >> shift));
    const double y = format.decode(uint16_t(b >> shift));
    const double value = operation == Combination::add ? sum_for_narrowing(x, y)
                                                       : extreme_of(x, y, operation == Combination::max, false);
    result |= format.encode(value) << shift;
  }
  return result;
}

uint64_t combine_integers(Combination operation, Type type, uint64_t old, uint64_t b, uint64_t c) {
  const int bits = 8 * bytes_of(type);
  const bool is_less = is_signed(type) ? sign_extend(b, bits) < sign_extend(old, bits) : b < old;
  switch (operation) {
    case Combination::add: return old + b;
    case Combination::min: return is_less ? b : old;
    case Combination::max: return is_less ? old : b;
    case Combination::inc: return old >= b ? 0 : old + 1;
    case Combination::dec: return old == 0 || old > b ? b : old - 1;
    case Combination::bit_and: return old & b;
    case Combination::bit_or: return old | b;
    case Combination::bit_xor: return old ^ b;
    case Combination::exchange: return b;
    default: return old == low_bits(b, bits) ? c : old;
  }
}

}  // namespace

Combination take_combination(Decoder& d) {
  d.ignore({"noftz"});
  return Combination(d.require_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}));
}

uint64_t combined(Combination operation, Type type, Space space, uint64_t old, uint64_t value, uint64_t replacement) {
  return is_integer(type) ? combine_integers(operation, type, old, value, replacement)
                          : combine_floats(operation, type, old, value, space);
}

void Delivery::operator()(std::byte* to, const std::byte* from, size_t bytes) const {
  if (!operation) return void(std::memmove(to, from, bytes));
  const size_t size = bytes_of(type);
  const Space adder = type == Type::f32 && !flushes ? Space::shared : space;
  for (size_t at = 0; at + size <= bytes; at += size) {
    const uint64_t result = combined(*operation, type, adder, read_bits(to + at, size), read_bits(from + at, size));
    std::memcpy(to + at, &result, size);
  }
}

}  // namespace warploom::exec
