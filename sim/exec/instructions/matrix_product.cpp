#include "sim/exec/instructions/matrix_product.h"

#include <algorithm>

#include "sim/core/rounding.h"
#include "sim/exec/instructions/float_rules.h"
#include "sim/exec/instructions/fragment.h"
#include "sim/exec/instructions/tensor_core.h"

namespace warploom::exec {
namespace {

using ptx::Cell;
using ptx::MatrixForm;
using ptx::Type;

// The four matrices of a product, as tables for getting at them.
template <typename Word>
struct Matrices {
  WordMap<Word> a;
  WordMap<Word> b;
  WordMap<Word> c;
  WordMap<Word> d;
};

// map_of(fragment, role) makes each table.
template <typename Word, typename MapOf>
Matrices<Word> matrices_of(Decoder& d, const MatrixForm& form, MapOf map_of) {
  const auto source = [&](MatrixForm::Role role) { return map_of(source_fragment(d, form, role, 1 + role), role); };
  return {source(MatrixForm::a), source(MatrixForm::b), source(MatrixForm::c),
          map_of(result_fragment(d, form, MatrixForm::d, 0), MatrixForm::d)};
}

// For what is not done by tiles. sum(row of A, column of B, c) is one result.
template <typename Word, typename Sum>
void multiply_plainly(Decoder& d, const MatrixForm& form, Sum sum) {
  constexpr int kWidest = 16;
  constexpr int kTallest = 32;
  if (form.n > kWidest || form.k > kWidest || form.is_sparse) d.unsupported("unsupported.shape_and_type"_id);
  const auto in_rows = [](const Fragment& fragment, MatrixForm::Role /*role*/) {
    return WordMap<Word>(fragment, 1, [](Cell cell) { return cell.row * kWidest + cell.column; });
  };
  const int rows = ptx::size_of(form.placement_of(MatrixForm::d)).row;
  d.emit([=, matrices = matrices_of<Word>(d, form, in_rows)](Warp& warp) {
    std::array<std::array<Word, size_t{kTallest} * kWidest>, 3> cells{};
    auto& [a, b, c] = cells;
    matrices.a.read(warp, a.data());
    matrices.b.read(warp, b.data());
    matrices.c.read(warp, c.data());
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < form.n; ++column) {
        Word& result = c[row * kWidest + column];
        result = sum(&a[row * kWidest], &b[(row / form.m * form.n + column) * kWidest], result);
      }
    }
    matrices.d.write(warp, c.data());
  });
}

void multiply_doubles(Decoder& d, const MatrixForm& form) {
  const Rounding rounding = d.take_rounding().value_or(Rounding::nearest_even);
  multiply_plainly<uint64_t>(d, form, [=, depth = form.k](const uint64_t* a, const uint64_t* b, uint64_t c) {
    auto sum = std::bit_cast<double>(c);
    for (int k = 0; k < depth; ++k) {
      const auto x = std::bit_cast<double>(a[k]);
      const auto y = std::bit_cast<double>(b[k]);
      sum = rounding == Rounding::nearest_even ? std::fma(x, y, sum) : Unrounded::fused(x, y, sum).rounded(rounding);
    }
    return std::bit_cast<uint64_t>(sum);
  });
}

// Later GPUs work out Volta's shape with ordinary instructions.
void multiply_as_volta(Decoder& d, const MatrixForm& form) {
  multiply_plainly<uint32_t>(d, form, [types = form.types](const uint32_t* a, const uint32_t* b, uint32_t c_bits) {
    const auto product = [&](int k) { return float(kF16.decode(a[k]) * kF16.decode(b[k])); };
    const auto c = float(format_of(types[MatrixForm::c]).decode(c_bits));
    if (types[MatrixForm::d] == Type::f16)
      return kF16.encode(c + (product(0) + product(1)) + (product(2) + product(3)));
    return kF32.encode(0.0F + product(0) + product(1) + product(2) + product(3) + c);
  });
}

// Room for the largest of wmma's shapes.
struct WarpTiles {
  std::array<uint32_t, 2 * size_t{TensorCore::kLeftWords}> left;
  std::array<uint32_t, 4 * size_t{TensorCore::kRightWords}> right;
  std::array<uint32_t, 4 * size_t{TensorCore::kSums}> sums;

  void read(const Warp& warp, const Matrices<uint32_t>& matrices, const MatrixForm& form) {
    if (form.m < TensorCore::kRows) *this = {};
    matrices.a.read(warp, left.data());
    matrices.b.read(warp, right.data());
    matrices.c.read(warp, sums.data());
  }
};

// A sparse product's B is twice as deep as a tile, and so runs on into the next.
Matrices<uint32_t> tiles_of(Decoder& d, const MatrixForm& form) {
  return matrices_of<uint32_t>(d, form, [&](const Fragment& fragment, MatrixForm::Role role) {
    const int run = role >= MatrixForm::c ? 1 : fragment.elements_per_slot;
    return WordMap<uint32_t>(fragment, run, [&](Cell cell) {
      if (role >= MatrixForm::c) return TensorCore::sum_place(cell, form.n);
      return role == MatrixForm::a ? TensorCore::left_place(cell, run) : TensorCore::right_place(cell, run);
    });
  });
}

void multiply_dense(Decoder& d, const MatrixForm& form, const TensorCore& core) {
  d.emit_vectorised([=, matrices = tiles_of(d, form)](Warp& warp) {
    WarpTiles tiles;  // NOLINT(*-member-init): only what is filled is read
    tiles.read(warp, matrices, form);
    for (int row = 0; row < form.m; row += TensorCore::kRows) {
      core.multiply(&tiles.left[TensorCore::left_place({row}, 1)], tiles.right.data(),
                    &tiles.sums[TensorCore::sum_place({row}, form.n)], form.n / TensorCore::kColumns);
    }
    matrices.d.write(warp, tiles.sums.data());
  });
}

// A sparse A keeps two of every four units of a row. Four bits of the metadata say which two.
struct Sparsity {
  Slot metadata;
  int first_lane;  // of the four that hold a row
  int element_bits;

  // The column of the full matrix that a kept element stands in.
  int column(const Warp& warp, int row, int kept) const {
    const int unit_bits = std::clamp(element_bits, 8, 16);
    const int unit = kept * element_bits / unit_bits;
    // A lane has 8 units of two rows, or 16 narrow ones of one row.
    const int lane = unit_bits == 16 ? unit / 8 : unit / 16 * 2 + row / 8;
    const int field = unit_bits == 16 ? row / 8 * 8 + unit % 8 : unit % 16;
    const int choice = int(warp.get(metadata, (row % 8 * 4 + first_lane + lane) % kWarpSize) >> 2 * field & 3);
    return ((unit / 2 * 4 + choice) * unit_bits + kept * element_bits % unit_bits) / element_bits;
  }
};

// The elements of B that one row of a sparse A meets.
std::array<uint32_t, TensorCore::kRightWords> met_by_row(const Warp& warp, const Sparsity& sparsity, int row, int depth,
                                                         const uint32_t* whole) {
  const int bits = sparsity.element_bits;
  const int run = 32 / bits;
  std::array<uint32_t, TensorCore::kRightWords> met{};
  for (int kept = 0; kept < depth; ++kept) {
    const int k = sparsity.column(warp, row, kept);
    for (int n = 0; n < TensorCore::kColumns; ++n) {
      const auto element = uint32_t(low_bits(whole[TensorCore::right_place({n, k}, run)] >> k % run * bits, bits));
      met[TensorCore::right_place({n, kept}, run)] |= element << kept % run * bits;
    }
  }
  return met;
}

void multiply_sparse(Decoder& d, const MatrixForm& form, const TensorCore& core) {
  if (form.m != TensorCore::kRows || form.n != TensorCore::kColumns) d.unsupported("unsupported.shape"_id);
  const int bits = bits_of(core.a);
  const int lanes = form.k * bits / (bits < 16 ? 128 : 256);  // that give the metadata
  const Sparsity sparsity{d.source(4, Type::b32), int(d.operand(5).value & 3) * lanes, bits};
  d.emit([=, matrices = tiles_of(d, form)](Warp& warp) {
    WarpTiles tiles{};
    tiles.read(warp, matrices, form);
    for (int row = 0; row < form.m; ++row) {
      auto sums = tiles.sums;
      core.multiply(tiles.left.data(), met_by_row(warp, sparsity, row, form.k / 2, tiles.right.data()).data(),
                    sums.data(), 1);
      for (int at = row; at < TensorCore::kSums; at += TensorCore::kRows) tiles.sums[at] = sums[at];
    }
    matrices.d.write(warp, tiles.sums.data());
  });
}

}  // namespace

void multiply_in_a_warp(Decoder& d) {
  const MatrixForm form = take_matrix_form(d);
  d.ignore({"row", "row", "col", "col", "sp", "sp::ordered_metadata", "satfinite", "popc", "and", "xor"});
  if (std::ranges::count(form.types, Type::f64) == 4) return multiply_doubles(d, form);
  if (form.is_voltas() && std::ranges::count(form.types, Type::f64) == 0) return multiply_as_volta(d, form);
  const std::optional<TensorCore> core = TensorCore::of(d.instruction(), form);
  if (!core) d.unsupported("unsupported.shape_and_type"_id);
  (form.is_sparse ? multiply_sparse : multiply_dense)(d, form, *core);
}

}  // namespace warploom::exec
