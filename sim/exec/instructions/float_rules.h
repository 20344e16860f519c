// Where the GPU's floating point differs from the host's, or goes beyond C++.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "sim/core/small_float.h"
#include "sim/ptx/types.h"

namespace warploom::exec {

// Every single-precision NaN that the GPU computes has the same bits.
inline float canonical(float value) { return std::isnan(value) ? std::bit_cast<float>(uint32_t{0x7fffffff}) : value; }
inline double canonical(double value) { return value; }

// A double keeps the payload of a NaN among its operands, and of several that of the second.
template <typename T, typename... Operands>
T with_payload(T result, T first, Operands... others) {
  if constexpr (std::is_same_v<T, double>) {
    const std::array<double, sizeof...(others)> later{others...};
    for (size_t i = later.size(); i-- > 0;) first = std::isnan(later[i]) ? later[i] : first;
    return std::isnan(result) && std::isnan(first)
               ? std::bit_cast<double>(std::bit_cast<uint64_t>(first) | uint64_t{1} << 51)
               : result;
  }
  return canonical(result);
}

// .ftz: subnormal numbers become zeros of the same sign.
template <typename T>
T flushed(T value) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  const auto bits = std::bit_cast<Bits>(value);
  const bool has_no_exponent = (bits & std::bit_cast<Bits>(std::numeric_limits<T>::infinity())) == 0;
  return std::bit_cast<T>(bits & (has_no_exponent ? std::bit_cast<Bits>(T{-0.0}) : ~Bits{0}));
}

inline uint32_t flushed(const FloatFormat& format, uint32_t bits) {
  return (bits & (format.sign_bit() - 1)) >> format.fraction_bits == 0 ? bits & format.sign_bit() : bits;
}

// A result is flushed if it would be subnormal with all its digits, even where it rounds up to a normal number.
// Doubling it shows that.
inline double flushed_result(const FloatFormat& format, double value, Rounding rounding) {
  return (format.encode(2 * value, rounding) & ~format.sign_bit()) >> format.fraction_bits < 2 ? value * 0 : value;
}

// .sat: into [0, 1], with NaN as 0.
template <typename T>
T clamped_to_unit(T value) {
  return value > 0 ? std::min(value, T{1}) : T{0};
}

// min and max pass over a NaN unless told to keep it, and put -0 below +0.
template <typename T>
T extreme_of(T a, T b, bool is_max, bool keeps_nan) {
  if (std::isnan(a) || std::isnan(b))
    return keeps_nan || (std::isnan(a) && std::isnan(b)) ? b + a : std::isnan(a) ? b : a;
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  return a_is_less == is_max ? b : a;
}

// The same for the usual min and max, on bits alone so that all lanes can go at once.
template <bool kMax>
float extreme_of(float a, float b) {
  constexpr int32_t kMagnitude = INT32_MAX;
  constexpr int32_t kInfinity = 0x7f800000;
  const auto x = std::bit_cast<int32_t>(a);
  const auto y = std::bit_cast<int32_t>(b);
  const auto rank = [](int32_t bits) { return bits ^ (bits >> 31 & kMagnitude); };
  const int32_t better = (rank(x) < rank(y)) == kMax ? y : x;
  const int32_t unless_y_is_nan = (y & kMagnitude) > kInfinity ? x : better;
  return std::bit_cast<float>((x & kMagnitude) > kInfinity ? y : unless_y_is_nan);
}

constexpr FloatFormat format_of(ptx::Type type) {
  switch (type) {
    case ptx::Type::f16:
    case ptx::Type::f16x2: return kF16;
    case ptx::Type::bf16:
    case ptx::Type::bf16x2: return kBf16;
    case ptx::Type::e4m3:
    case ptx::Type::e4m3x2: return kE4m3;
    case ptx::Type::e5m2:
    case ptx::Type::e5m2x2: return kE5m2;
    case ptx::Type::tf32: return kTf32;
    default: return kF32;
  }
}

constexpr int values_in(ptx::Type type) { return type >= ptx::Type::f16x2 && type <= ptx::Type::f32x2 ? 2 : 1; }

}  // namespace warploom::exec
