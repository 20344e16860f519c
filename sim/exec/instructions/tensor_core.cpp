#include "sim/exec/instructions/tensor_core.h"

#include <algorithm>
#include <span>

#include "sim/core/bytes.h"
#include "sim/core/rounding.h"
#include "sim/exec/instructions/float_rules.h"

namespace warploom::exec {
namespace {

using ptx::Type;

struct Term {
  double value = 0;
  int exponent = 0;
};

bool is_eight_bit_float(Type type) { return type == Type::e4m3 || type == Type::e5m2; }

Term term_of(uint64_t cell, Type type) {
  if (is_eight_bit_float(type)) return term_of(kF16.encode(format_of(type).decode(cell)), Type::f16);
  const FloatFormat format = format_of(type);
  const auto bits = uint32_t(type == Type::tf32 ? cell >> 13 : cell);
  const int biased = int((bits & (format.sign_bit() - 1)) >> format.fraction_bits);
  return {format.decode(bits), std::max(biased, 1) - format.bias()};
}

std::vector<Term> terms_of(const std::vector<uint64_t>& cells, Type type) {
  std::vector<Term> terms(cells.size());
  std::ranges::transform(cells, terms.begin(), [=](uint64_t cell) { return term_of(cell, type); });
  return terms;
}

// A tensor core does not round as IEEE arithmetic would. It lines up a batch of exact products and
// the running sum on the largest exponent, cuts each to 25 fractional bits, and adds them exactly.
double add_batch(std::span<const Term> products, Term sum) {
  constexpr int kKeptBits = 25;
  constexpr int kLowest = -133;
  int top = sum.value == 0 ? kLowest : sum.exponent;
  double plain = sum.value;
  for (const Term& it : products) {
    plain += it.value;
    top = std::max(top, it.value == 0 ? kLowest : it.exponent);
  }
  if (!std::isfinite(plain)) return plain;
  const auto scale = std::bit_cast<double>(uint64_t(1023 + kKeptBits - top) << 52);  // 2 to that power
  auto total = int64_t(sum.value * scale);
  for (const Term& it : products) total += int64_t(it.value * scale);
  return double(total) / scale;
}

// A sum in f32 is cut off, not rounded, and a zero has no sign.
uint32_t on_tensor_core(std::span<const Term> products, size_t batch, Term sum, Type type) {
  const FloatFormat format = format_of(type);
  for (;; products = products.subspan(batch)) {
    const double total = add_batch(products.first(batch), sum);
    uint32_t bits =
        format.encode(total, type == Type::f32 && std::abs(total) < 0x1p128 ? Rounding::zero : Rounding::nearest_even);
    if (bits == format.sign_bit()) bits = 0;
    if (products.size() == batch) return bits;
    sum = term_of(bits, type);
  }
}

// An H100's mma has no 8-bit floats. It multiplies the low half of each register as f16, then the high half, and
// only then adds c.
uint32_t in_two_halves(std::span<const Term> products, double c, Type type) {
  std::array<Term, MatrixProduct::kDeepestOfFloats> sorted;
  const size_t half = products.size() / 2;
  for (size_t k = 0; k < products.size(); ++k) sorted[k / 2 % 2 * half + k / 4 * 2 + k % 2] = products[k];
  const FloatFormat format = format_of(type);
  return format.encode(
      sum_for_narrowing(format.decode(on_tensor_core({sorted.data(), products.size()}, half, {}, type)), c));
}

uint32_t in_single_precision(std::span<const Term> products, double c, Type type) {
  const auto product = [&](int k) { return float(products[k].value); };
  if (type == Type::f16) return kF16.encode(float(c) + (product(0) + product(1)) + (product(2) + product(3)));
  return kF32.encode(0.0F + product(0) + product(1) + product(2) + product(3) + float(c));
}

uint64_t add_doubles(const MatrixProduct& how, const uint64_t* a, const uint64_t* b, const uint16_t* factor_of,
                     uint64_t c) {
  auto sum = std::bit_cast<double>(c);
  for (int k = 0; k < how.depth; ++k) {
    const auto x = std::bit_cast<double>(a[k]);
    const auto y = std::bit_cast<double>(b[factor_of[k]]);
    sum = how.rounding == Rounding::nearest_even ? std::fma(x, y, sum)
                                                 : Unrounded::fused(x, y, sum).rounded(how.rounding);
  }
  return std::bit_cast<uint64_t>(sum);
}

uint64_t add_integers(const MatrixProduct& how, const uint64_t* a, const uint64_t* b, const uint16_t* factor_of,
                      uint64_t c) {
  const int a_bits = is_signed(how.a) ? bits_of(how.a) : 64;
  const int b_bits = is_signed(how.b) ? bits_of(how.b) : 64;
  int64_t sum = int32_t(c);
  for (int k = 0; k < how.depth; ++k) {
    const int64_t x = sign_extend(a[k], a_bits);
    const int64_t y = sign_extend(b[factor_of[k]], b_bits);
    sum += how.counts_differences ? x ^ y : x * y;
  }
  return uint32_t(how.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
}

}  // namespace

std::vector<uint64_t> MatrixProduct::operator()(const std::vector<uint64_t>& a_cells,
                                                const std::vector<uint64_t>& b_cells, std::vector<uint64_t> c_cells,
                                                const std::vector<uint16_t>& factor_of) const {
  const size_t columns = c_cells.size() * depth / a_cells.size();
  if (d == Type::f64 || d == Type::s32) {
    const auto add = d == Type::f64 ? add_doubles : add_integers;
    for (size_t i = 0; i < c_cells.size(); ++i)
      c_cells[i] = add(*this, &a_cells[i / columns * depth], b_cells.data(), &factor_of[i * depth], c_cells[i]);
    return c_cells;
  }
  const std::vector<Term> left = terms_of(a_cells, a);
  const std::vector<Term> right = terms_of(b_cells, b);
  std::vector<Term> products(depth);
  for (size_t i = 0; i < c_cells.size(); ++i) {
    const Term* row = &left[i / columns * depth];
    for (int k = 0; k < depth; ++k) {
      const Term& other = right[factor_of[i * depth + k]];
      products[k] = {row[k].value * other.value, row[k].exponent + other.exponent};
    }
    const Term start = term_of(c_cells[i], c);
    c_cells[i] = is_emulated             ? in_single_precision(products, start.value, d)
                 : is_eight_bit_float(a) ? in_two_halves(products, start.value, d)
                                         : on_tensor_core(products, batch, start, d);
  }
  return c_cells;
}

}  // namespace warploom::exec
