#include "sim/core/small_float.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warploom {
namespace {

double power_of_two(int exponent) { return std::bit_cast<double>(uint64_t(exponent + 1023) << 52); }

uint32_t largest_finite(const FloatFormat& format) {
  const uint32_t ones = format.sign_bit() - 1;
  if (format.top == FloatFormat::Top::ieee) return ones - (1U << format.fraction_bits);
  return format.top == FloatFormat::Top::only_nan ? ones - 1 : ones;
}

}  // namespace

double round_to_integer(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    case Rounding::nearest_away: return std::round(value);
    default: return std::nearbyint(value);
  }
}

double sum_for_narrowing(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double lost = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1)) return sum;
  return std::nextafter(sum, std::copysign(std::numeric_limits<double>::infinity(), lost));
}

double FloatFormat::decode(uint32_t bits) const {
  const uint32_t magnitude = bits & (sign_bit() - 1);
  const int exponent = int(magnitude >> fraction_bits);
  const uint32_t fraction = magnitude & ((1U << fraction_bits) - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude <= largest_finite(*this)) {
    const uint32_t leading_one = exponent == 0 ? 0 : 1U << fraction_bits;
    value = (leading_one | fraction) * power_of_two(std::max(exponent, 1) - bias() - fraction_bits);
  } else if (top == Top::ieee && fraction == 0) {
    value = std::numeric_limits<double>::infinity();
  }
  return (bits & sign_bit()) ? -value : value;
}

uint32_t FloatFormat::encode(double value, Rounding rounding, bool saturate) const {
  if (std::isnan(value)) return sign_bit() - 1;
  const uint32_t sign = std::signbit(value) ? sign_bit() : 0;
  const uint32_t largest = largest_finite(*this);
  const uint32_t overflow = saturate || top != Top::ieee ? largest : largest + 1;
  if (std::isinf(value)) return sign | overflow;

  const int own_exponent = int(std::bit_cast<uint64_t>(value) >> 52 & 0x7ff) - 1023;
  const int exponent = std::max(own_exponent, 1 - bias());
  const double steps = std::abs(round_to_integer(value * power_of_two(fraction_bits - exponent), rounding));
  // A carry out of the fraction moves into the exponent by itself.
  const uint64_t magnitude = (uint64_t(exponent + bias() - 1) << fraction_bits) + uint64_t(steps);
  if (magnitude <= largest) return sign | uint32_t(magnitude);
  const bool toward_zero = rounding == Rounding::zero || rounding == (sign ? Rounding::up : Rounding::down);
  return sign | (toward_zero ? largest : overflow);
}

}  // namespace warploom
