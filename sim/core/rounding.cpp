#include "sim/core/rounding.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace warploom {
namespace {

// digits × 2^exponent, with no rounding.
struct Dyadic {
  __int128_t digits = 0;
  int exponent = 0;

  Dyadic(__int128_t whole, int power) : digits(whole), exponent(power) {}
  explicit Dyadic(double value) {
    digits = int64_t(std::frexp(value, &exponent) * 0x1p53);
    exponent -= 53;
  }

  int sign() const { return int(digits > 0) - int(digits < 0); }
  // The magnitude is below 2^top, and at least half of that.
  int top() const {
    const auto size = __uint128_t(digits < 0 ? -digits : digits);
    const auto high = uint64_t(size >> 64);
    return size == 0 ? INT_MIN / 2
                     : exponent + (high != 0 ? 64 + std::bit_width(high) : std::bit_width(uint64_t(size)));
  }
  Dyadic operator*(const Dyadic& other) const { return {digits * other.digits, exponent + other.exponent}; }
  // Only for numbers of like size, so that the digits fit.
  Dyadic operator+(const Dyadic& other) const {
    const int lowest = std::min(exponent, other.exponent);
    return {(digits << (exponent - lowest)) + (other.digits << (other.exponent - lowest)), lowest};
  }
};

// The sign of a × b + c + d. A term that dwarfs the others decides, and otherwise the two largest are added.
int exact_sign(double a, double b, double c, double d) {
  std::array terms{Dyadic(a) * Dyadic(b), Dyadic(c), Dyadic(d)};
  for (auto* first = terms.begin();; ++first) {
    std::ranges::sort(first, terms.end(), std::greater(), &Dyadic::top);
    if (first + 1 == terms.end() || first->digits == 0 || first->top() > first[1].top() + 2) return first->sign();
    first[1] = first[0] + first[1];
  }
}

// A result that overflowed is in truth nearer to zero than infinity is.
int side_of_overflow(double infinity) { return infinity > 0 ? -1 : 1; }

}  // namespace

Unrounded Unrounded::fused(double a, double b, double c) {
  const double nearest = std::fma(a, b, c);
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return {nearest, 0};
  if (std::isinf(nearest)) return {nearest, side_of_overflow(nearest)};
  const int side = exact_sign(a, b, c, -nearest);
  return {nearest, side, nearest == 0 && side == 0 && std::signbit(a * b) != std::signbit(c)};
}

Unrounded Unrounded::product(double a, double b) { return fused(a, b, std::copysign(0.0, a * b)); }

Unrounded Unrounded::quotient(double a, double b) {
  const double nearest = a / b;
  if (!std::isfinite(a) || !std::isfinite(b) || b == 0) return {nearest, 0};
  if (std::isinf(nearest)) return {nearest, side_of_overflow(nearest)};
  return {nearest, exact_sign(-nearest, b, a, 0) * (b > 0 ? 1 : -1)};
}

Unrounded Unrounded::root(double a) {
  const double nearest = std::sqrt(a);
  return {nearest, std::isfinite(nearest) ? exact_sign(-nearest, nearest, a, 0) : 0};
}

double Unrounded::rounded(Rounding rounding) const {
  if (cancels_ && rounding == Rounding::down) return -0.0;
  const int toward_zero = std::signbit(nearest_) ? 1 : -1;
  const int wanted = rounding == Rounding::up     ? 1
                     : rounding == Rounding::down ? -1
                     : rounding == Rounding::zero ? toward_zero
                                                  : 0;
  return wanted != 0 && side_ == wanted ? std::nextafter(nearest_, side_ * HUGE_VAL) : nearest_;
}

// An inexact result goes to the neighbour whose last bit is set, which no narrower format takes for a tie.
double Unrounded::for_narrowing(Rounding rounding) const {
  if (side_ == 0) return rounded(rounding);
  return (std::bit_cast<uint64_t>(nearest_) & 1) != 0 ? nearest_ : std::nextafter(nearest_, side_ * HUGE_VAL);
}

}  // namespace warploom
