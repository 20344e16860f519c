// Floating-point formats narrower than float, held as bits. Every one converts exactly to double.
#pragma once

#include <cstdint>

namespace warploom {

enum class Rounding : uint8_t { nearest_even, zero, down, up, nearest_away };

struct FloatFormat {
  enum class Top : uint8_t {
    ieee,      // the highest exponent holds infinities and NaNs
    only_nan,  // no infinities: only the pattern of all ones is NaN
    finite,    // every pattern is a number
  };

  int exponent_bits;
  int fraction_bits;
  Top top = Top::ieee;

  constexpr int bits() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr uint32_t sign_bit() const { return 1U << (bits() - 1); }
  constexpr bool operator==(const FloatFormat&) const = default;

  double decode(uint32_t bits) const;
  // Too large a value gives infinity, or the largest number when the format has none or `saturate` is set.
  // NaN gives the GPU's pattern: every bit but the sign.
  uint32_t encode(double value, Rounding rounding = Rounding::nearest_even, bool saturate = false) const;
};

inline constexpr FloatFormat kF16{5, 10};
inline constexpr FloatFormat kBf16{8, 7};
inline constexpr FloatFormat kTf32{8, 10};
inline constexpr FloatFormat kF32{8, 23};
inline constexpr FloatFormat kE5m2{5, 2};
inline constexpr FloatFormat kE4m3{4, 3, FloatFormat::Top::only_nan};
inline constexpr FloatFormat kE2m1{2, 1, FloatFormat::Top::finite};

double round_to_integer(double value, Rounding rounding);

// a + b with its last bit set if anything was lost, so that rounding it again to a narrower
// format gives what rounding the exact sum would.
double sum_for_narrowing(double a, double b);

}  // namespace warploom
