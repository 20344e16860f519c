#include "sim/exec/instructions/fragment.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/exec/instructions/float_rules.h"

namespace warploom::exec {
namespace {

using ptx::Type;

struct Term {
  double value;
  int exponent;
};

std::vector<Term> terms_of(const Matrix& matrix, Type type) {
  const FloatFormat format = format_of(type);
  std::vector<Term> terms;
  terms.reserve(matrix.cells.size());
  for (const uint64_t cell : matrix.cells) {
    const auto bits = uint32_t(type == Type::tf32 ? cell >> 13 : cell);
    const int biased = int((bits & (format.sign_bit() - 1)) >> format.fraction_bits);
    terms.push_back({format.decode(bits), std::max(biased, 1) - format.bias()});
  }
  return terms;
}

// A tensor core does not round as IEEE arithmetic would. It lines up a batch of exact products and
// the running sum on the largest exponent, cuts each to 25 fractional bits, and adds them exactly.
double add_batch(const Term* a, const Term* b, int count, Term sum) {
  constexpr int kKeptBits = 25;
  int top = sum.value == 0 ? -1000 : sum.exponent;
  double plain = sum.value;
  for (int k = 0; k < count; ++k) {
    plain += a[k].value * b[k].value;
    if (a[k].value * b[k].value != 0) top = std::max(top, a[k].exponent + b[k].exponent);
  }
  if (!std::isfinite(plain) || top == -1000) return plain + 0.0;
  const double scale = std::ldexp(1.0, kKeptBits - top);
  auto total = int64_t(sum.value * scale);
  for (int k = 0; k < count; ++k) total += int64_t(a[k].value * b[k].value * scale);
  return double(total) / scale;
}

void multiply_floats(const Matrix& a, const Matrix& b, const Matrix& c, const MatrixTypes& types, Matrix& d) {
  const std::vector<Term> left = terms_of(a, types.a);
  const std::vector<Term> right = terms_of(b, types.b);
  const std::vector<Term> start = terms_of(c, types.c);
  const Rounding rounding = types.d == Type::f32 ? Rounding::zero : Rounding::nearest_even;
  for (int i = 0; i < d.rows * d.columns; ++i) {
    const double sum =
        add_batch(&left[i / d.columns * a.columns], &right[i % d.columns * a.columns], a.columns, start[i]);
    d.cells[i] = format_of(types.d).encode(sum, std::abs(sum) >= 0x1p128 ? Rounding::nearest_even : rounding);
  }
}

uint64_t exact_dot(const uint64_t* a, const uint64_t* b, int count, uint64_t start, const MatrixTypes& types) {
  if (types.d == Type::f64) {
    auto sum = std::bit_cast<double>(start);
    for (int k = 0; k < count; ++k) sum = std::fma(std::bit_cast<double>(a[k]), std::bit_cast<double>(b[k]), sum);
    return std::bit_cast<uint64_t>(sum);
  }
  const auto value = [](uint64_t bits, Type type) { return is_signed(type) ? sign_extend(bits, 8) : int64_t(bits); };
  int64_t sum = int32_t(start);
  for (int k = 0; k < count; ++k) sum += value(a[k], types.a) * value(b[k], types.b);
  return uint32_t(types.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
}

}  // namespace

Matrix Matrix::transposed() const {
  Matrix turned{columns, rows};
  for (int i = 0; i < rows * columns; ++i) turned.at(i % columns, i / columns) = cells[i];
  return turned;
}

std::pair<int, int> Fragment::position(int lane, int element) const {
  const int strip_rows = std::min(rows, 8);
  const int lanes_per_row = kWarpSize / strip_rows;
  const int strips = rows / strip_rows;
  const int piece = element / run;
  return {piece % strips * strip_rows + lane / lanes_per_row,
          (piece / strips * lanes_per_row + lane % lanes_per_row) * run + element % run};
}

Matrix Fragment::gather(const Warp& warp) const {
  Matrix matrix{rows, columns};
  const int bits = 8 * element_bytes;
  for (int element = 0; element < elements_per_lane(); ++element) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto [row, column] = position(lane, element);
      matrix.at(row, column) =
          low_bits(warp.get(slots[element / elements_per_slot], lane) >> element % elements_per_slot * bits, bits);
    }
  }
  return matrix;
}

void Fragment::scatter(const Warp& warp, const Matrix& matrix) const {
  for (int slot = 0; slot < int(slots.size()); ++slot) {
    for (const int lane : LanesOf(warp.active)) {
      uint64_t word = 0;
      for (int part = 0; part < elements_per_slot; ++part) {
        const auto [row, column] = position(lane, (slot * elements_per_slot + part) % elements_per_lane());
        word |= matrix.at(row, column) << part * 8 * element_bytes;
      }
      warp.set(slots[slot], lane, word);
    }
  }
}

Matrix multiply_accumulate(const Matrix& a, const Matrix& b, const Matrix& c, const MatrixTypes& types) {
  Matrix d{c.rows, c.columns};
  if (types.d == Type::f32 || types.d == Type::f16) {
    multiply_floats(a, b, c, types, d);
    return d;
  }
  for (int i = 0; i < d.rows * d.columns; ++i) {
    d.cells[i] = exact_dot(&a.cells[i / d.columns * a.columns], &b.cells[i % d.columns * a.columns], a.columns,
                           c.cells[i], types);
  }
  return d;
}

}  // namespace warploom::exec
