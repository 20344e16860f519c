#include "sim/tile/types.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "sim/core/bytes.h"

namespace warploom::tile {
namespace {

constexpr int kTf32Shift = 13;  // it stands in the high bits of a word
constexpr int kE8m0Bias = 127;

FloatFormat format_of(Scalar scalar) {
  constexpr std::array kFormats{kF32, kTf32, kF16, kBf16, kE4m3, kE5m2, kE2m1, kF32};
  return kFormats[int(scalar) - int(Scalar::f32)];
}

const std::vector<float>& every_half() {
  static const std::vector<float> all = [] {
    std::vector<float> numbers(1 << 16);
    for (uint32_t bits = 0; bits < numbers.size(); ++bits) numbers[bits] = float(kF16.decode(bits));
    return numbers;
  }();
  return all;
}

}  // namespace

int bits_of(Scalar scalar) {
  constexpr std::array kBits{1, 4, 8, 16, 32, 64, 64, 64, 32, 32, 16, 16, 8, 8, 4, 8};
  return kBits[int(scalar)];
}

double to_number(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::f32) return std::bit_cast<float>(uint32_t(bits));
  if (scalar == Scalar::f16) return every_half()[uint16_t(bits)];
  if (scalar == Scalar::f64) return std::bit_cast<double>(bits);
  if (scalar == Scalar::i1) return double(bits);
  if (!is_float(scalar)) return double(sign_extend(bits, bits_of(scalar)));
  if (scalar == Scalar::e8m0) return bits == 0xff ? NAN : std::ldexp(1.0, int(bits) - kE8m0Bias);
  return format_of(scalar).decode(scalar == Scalar::tf32 ? bits >> kTf32Shift : bits);
}

uint64_t from_number(Scalar scalar, double value, Rounding rounding) {
  if (scalar == Scalar::f32 && rounding == Rounding::nearest_even && !std::isnan(value))
    return std::bit_cast<uint32_t>(float(value));
  if (scalar == Scalar::f64) return std::bit_cast<uint64_t>(value);
  if (!is_float(scalar)) return std::isfinite(value) ? low_bits(int64_t(value), bits_of(scalar)) : 0;
  if (scalar == Scalar::e8m0) {
    if (std::isnan(value)) return 0xff;
    const double power =
        rounding == Rounding::up ? std::ceil(std::log2(std::abs(value))) : std::floor(std::log2(std::abs(value)));
    return uint64_t(std::clamp(power + kE8m0Bias, 0.0, 254.0));
  }
  const bool saturates = bits_of(scalar) <= 8;
  return uint64_t{format_of(scalar).encode(value, rounding, saturates)} << (scalar == Scalar::tf32 ? kTf32Shift : 0);
}

double smallest_normal(Scalar scalar) {
  return std::ldexp(1.0, scalar == Scalar::f64 ? -1022 : 1 - format_of(scalar).bias());
}

size_t Type::cells() const {
  if (kind != Kind::tile) return kind == Kind::token ? 0 : 1 + 2 * sizes.size();
  size_t count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

}  // namespace warploom::tile
