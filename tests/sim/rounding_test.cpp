#include "sim/core/rounding.h"

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace warploom::test {
namespace {

template <typename T>
using Triple = std::array<T, 3>;

// Every triple of edge values, then random ones. In many of those, c nearly cancels a × b or a.
template <typename T>
std::vector<Triple<T>> awkward_triples() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges{0,
                       Limits::denorm_min(),
                       Limits::min() - Limits::denorm_min(),
                       Limits::min(),
                       T(0.5),
                       1 - Limits::epsilon() / 2,
                       1,
                       1 + Limits::epsilon(),
                       3,
                       Limits::max(),
                       Limits::infinity(),
                       Limits::quiet_NaN()};
  for (size_t i = edges.size(); i-- > 0;) edges.push_back(-edges[i]);
  std::vector<Triple<T>> triples;
  const size_t count = edges.size();
  triples.reserve(count * count * count);
  for (size_t i = 0; i < count * count * count; ++i)
    triples.push_back({edges[i % count], edges[i / count % count], edges[i / count / count]});

  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const auto number = [&] {
    const int reach = std::array{2, Limits::digits + 3, Limits::max_exponent / 2 + Limits::digits,
                                 Limits::max_exponent + Limits::digits}[random() % 4];
    const T digits = T(int64_t(random()) >> random() % 60 | 1);
    return std::ldexp(digits, int(random() % (2 * reach)) - reach - std::ilogb(digits));
  };
  for (int i = 0; i < 20'000; ++i) {
    const T a = number();
    const T b = number();
    triples.push_back({a, b, std::array{number(), -a * b, std::nextafter(-a, b)}[i % 3]});
  }
  return triples;
}

// a + c, a × b, a ÷ b, the root of a, and a × b + c.
template <typename T>
std::array<T, 5> on_the_host(const Triple<T>& in, Rounding rounding) {
  std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[size_t(rounding)]);
  const volatile T a = in[0];
  const volatile T b = in[1];
  const volatile T c = in[2];
  const std::array<volatile T, 5> results{a + c, a * b, a / b, std::sqrt(a), std::fma(a, b, c)};
  std::fesetround(FE_TONEAREST);
  return {results[0], results[1], results[2], results[3], results[4]};
}

std::array<Unrounded, 5> in_software(double a, double b, double c) {
  return {Unrounded::sum(a, c), Unrounded::product(a, b), Unrounded::quotient(a, b), Unrounded::root(a),
          Unrounded::fused(a, b, c)};
}

bool are_the_same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace

TEST_CASE("Rounding in software gives what the host's rounding modes give") {
  const Rounding rounding = GENERATE(Rounding::nearest_even, Rounding::zero, Rounding::down, Rounding::up);
  std::vector<Triple<double>> wrong;
  for (const Triple<double>& in : awkward_triples<double>()) {
    const auto exact = in_software(in[0], in[1], in[2]);
    const auto same = [&](double wanted, const Unrounded& it) { return are_the_same(wanted, it.rounded(rounding)); };
    if (!std::ranges::equal(on_the_host(in, rounding), exact, same)) wrong.push_back(in);
  }
  for (const Triple<float>& in : awkward_triples<float>()) {
    const auto wanted = on_the_host(in, rounding);
    const auto same = [&](float it, const Unrounded& exact) {
      return are_the_same(it, kF32.decode(kF32.encode(exact.for_narrowing(rounding), rounding)));
    };
    const bool fast_is_right =
        rounding == Rounding::nearest_even || are_the_same(wanted[4], fused_directed(in[0], in[1], in[2], rounding));
    if (!fast_is_right || !std::ranges::equal(wanted, in_software(in[0], in[1], in[2]), same))
      wrong.push_back({in[0], in[1], in[2]});
  }
  CAPTURE(rounding, wrong.size());
  wrong.resize(std::min<size_t>(wrong.size(), 5));
  CAPTURE(wrong);
  CHECK(wrong.empty());
}

}  // namespace warploom::test
