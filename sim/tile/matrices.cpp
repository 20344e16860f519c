// Matrix multiply and accumulate, on one pair of matrices or on a batch of them.
#include <cmath>

#include "sim/core/bytes.h"
#include "sim/core/vectors.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

struct Sizes {
  size_t batches;
  size_t m;
  size_t n;
  size_t k;

  explicit Sizes(const Step& s) {
    const Shape& a = s.type(0).shape;
    const Shape& b = s.type(1).shape;
    s.require(a.size() >= 2 && b.size() == a.size());
    m = a[a.size() - 2];
    k = a.back();
    n = b.back();
    batches = s.in(0).size() / (m * k);
    s.require(s.in(1).size() == batches * k * n && s.in(2).size() == batches * m * n &&
              s.out().size() == s.in(2).size());
  }
};

template <typename T>
void accumulate(const Sizes& size, const T* a, const T* b, T* c) {
  for (size_t row = 0; row < size.batches * size.m; ++row) {
    for (size_t k = 0; k < size.k; ++k) {
      const T left = a[row * size.k + k];
      const T* right = b + (row / size.m * size.k + k) * size.n;
      T* total = c + row * size.n;
      for (size_t column = 0; column < size.n; ++column) {
        if constexpr (std::is_integral_v<T>) total[column] += left * right[column];
        if constexpr (!std::is_integral_v<T>) total[column] = std::fma(left, right[column], total[column]);
      }
    }
  }
}

template <typename T>
std::vector<T> numbers_of(const Step& s, size_t operand) {
  const Cells& cells = s.in(operand);
  const Scalar scalar = s.type(operand).scalar;
  std::vector<T> numbers(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) numbers[i] = T(to_number(scalar, cells[i]));
  return numbers;
}

// One scale serves a run of neighbours along K.
template <typename T>
void apply_scales(const Step& s, const Sizes& size, std::vector<T>& a, std::vector<T>& b) {
  const std::vector<T> of_a = numbers_of<T>(s, 3);
  const std::vector<T> of_b = numbers_of<T>(s, 4);
  s.require(!of_a.empty());
  const size_t run = a.size() / of_a.size();
  s.require(run > 0 && size.k % run == 0 && of_a.size() * run == a.size() && of_b.size() * run == b.size());
  for (size_t i = 0; i < a.size(); ++i) a[i] *= of_a[i / run];
  for (size_t i = 0; i < b.size(); ++i) b[i] *= of_b[i / size.n / run * size.n + i % size.n];
}

template <typename T>
void multiply_as(Step& s) {
  const Sizes size(s);
  std::vector<T> a = numbers_of<T>(s, 0);
  std::vector<T> b = numbers_of<T>(s, 1);
  std::vector<T> c = numbers_of<T>(s, 2);
  if (s.has(3)) apply_scales(s, size, a, b);
  Vectorised<&accumulate<T>>::best()(size, a.data(), b.data(), c.data());
  Cells& out = s.out();
  const Scalar scalar = s.result_type().scalar;
  for (size_t i = 0; i < out.size(); ++i) out[i] = from_number(scalar, c[i]);
}

// Floats are multiplied and added one by one. Narrower numbers go to tensor cores, which round only a whole group's
// sum.
void multiply_reals(Step& s) { s.type(0).scalar == Scalar::f32 ? multiply_as<float>(s) : multiply_as<double>(s); }

void multiply_integers(Step& s) {
  const Sizes size(s);
  const auto widened = [&](size_t operand) {
    Cells cells = s.in(operand);
    for (uint64_t& cell : cells)
      cell = s.op.attributes[operand] == 1 ? sign_extend(cell, bits_of(s.type(operand).scalar)) : cell;
    return cells;
  };
  Cells& out = s.out() = s.in(2);
  accumulate(size, widened(0).data(), widened(1).data(), out.data());
  for (uint64_t& cell : out) cell = low_bits(cell, bits_of(s.result_type().scalar));
}

constexpr auto kMatrices = std::to_array<OpKind>({
    {73, "mmaf", "tfooo", multiply_reals},
    {114, "mmaf_scaled", "tooooo", multiply_reals},
    {74, "mmai", "teeooo", multiply_integers},
});

}  // namespace

std::span<const OpKind> matrix_operations() { return kMatrices; }

}  // namespace warploom::tile
