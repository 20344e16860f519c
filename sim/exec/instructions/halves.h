// f16 and bf16 to and from the host's floats, to nearest and with no branch, so that all lanes can go at once.
// They give what FloatFormat does.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/ptx/types.h"

namespace warploom::exec {

struct F16 {
  static constexpr int kFractionBits = 10;
  static constexpr double kLeastNormal = 0x1p-14;
  static constexpr uint32_t kOtherBias = (127 - 15) << 23;

  static float widen(uint32_t bits) {
    const uint32_t magnitude = bits & 0x7fff;
    const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * kOtherBias : kOtherBias);
    const auto subnormal = std::bit_cast<uint32_t>(float(int32_t(magnitude)) * 0x1p-24F);
    return std::bit_cast<float>((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
  }

  // Of a magnitude that needs no rounding.
  static uint32_t bits_of(float size) {
    const uint32_t normal = std::min((std::bit_cast<uint32_t>(size) - kOtherBias) >> 13, 0x7c00U);
    const uint32_t subnormal = std::bit_cast<uint32_t>(size + 0.5F) & 0x3ff;
    return size < float(kLeastNormal) ? subnormal : normal;
  }
};

struct Bf16 {
  static constexpr int kFractionBits = 7;
  static constexpr double kLeastNormal = 0x1p-126;

  static float widen(uint32_t bits) { return std::bit_cast<float>(bits << 16); }
  static uint32_t bits_of(float size) { return std::bit_cast<uint32_t>(size) >> 16; }
};

// A sum with a number whose last bit is the format's own does the rounding.
template <typename Format>
uint32_t narrow(double value) {
  constexpr uint64_t kExponent = uint64_t{0x7ff} << 52;
  const double size = std::min(std::abs(value), 0x1p128);
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(std::max(size, Format::kLeastNormal)) & kExponent);
  const double rounder = power * double(uint64_t{1} << (52 - Format::kFractionBits));
  const auto rounded = float(size + rounder - rounder);
  const uint32_t bits = Format::bits_of(rounded) | (std::bit_cast<uint32_t>(float(value)) >> 16 & 0x8000);
  return std::isnan(float(value)) ? 0x7fff : bits;
}

// As sum_for_narrowing().
inline double sum_to_odd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double lost = (a - (sum - b_part)) + (b - b_part);
  const auto bits = std::bit_cast<uint64_t>(sum);
  const uint64_t toward_zero = bits - ((bits ^ std::bit_cast<uint64_t>(lost)) >> 63);
  return std::bit_cast<double>(std::abs(lost) > 0 ? toward_zero | 1 : bits);
}

template <typename Visit>
void with_half_format(ptx::Type type, Visit visit) {
  type == ptx::Type::f16 || type == ptx::Type::f16x2 ? visit(F16()) : visit(Bf16());
}

}  // namespace warploom::exec
