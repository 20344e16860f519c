// IEEE arithmetic rounded in any direction, on a host that only ever rounds to nearest.
#pragma once

#include <bit>
#include <cstdint>

#include "sim/core/small_float.h"

namespace warploom {

// An exact result, known by the double nearest to it and the side of that on which it lies.
class Unrounded {
 public:
  static Unrounded fused(double a, double b, double c);  // a × b + c
  static Unrounded sum(double a, double b) { return fused(a, 1, b); }
  static Unrounded product(double a, double b);
  static Unrounded quotient(double a, double b);
  static Unrounded root(double a);

  double rounded(Rounding rounding) const;
  // A double that a narrower format rounds to what it would round the exact result to.
  double for_narrowing(Rounding rounding) const;

 private:
  Unrounded(double nearest, int side, bool cancels = false) : nearest_(nearest), side_(side), cancels_(cancels) {}

  double nearest_;
  int side_;      // +1 above, -1 below, 0 if nearest_ is exact
  bool cancels_;  // it is the zero sum of opposites, which is negative only when rounding down
};

// a × b + c toward zero, down or up. CUDA's own expf and logf use these, so there is no branch: lanes go together.
inline float fused_directed(float a, float b, float c, Rounding rounding) {
  // Rounding down is rounding the opposite up.
  const float flip = rounding == Rounding::down ? -1 : 1;
  const double product = double{flip * a} * b;  // exact
  const double addend = flip * c;
  const double sum = product + addend;
  const double addend_part = sum - product;
  const double lost = (product - (sum - addend_part)) + (addend - addend_part);
  const auto nearest = float(sum);
  const auto bits = std::bit_cast<uint32_t>(nearest);
  const auto beyond =
      ((sum - nearest) + lost) * std::bit_cast<float>(std::bit_cast<uint32_t>(1.0F) | (bits & 1U << 31));
  const uint32_t outward = uint32_t(rounding != Rounding::zero) & ~(bits >> 31);
  return flip * std::bit_cast<float>(bits + (outward & uint32_t(beyond > 0)) - (~outward & uint32_t(beyond < 0)));
}

}  // namespace warploom
