// How a matrix is spread over the registers of a warp, and how tensor cores multiply matrices.
#pragma once

#include <vector>

#include "sim/exec/decoder.h"

namespace warploom::exec {

// A matrix of raw elements.
struct Matrix {
  int rows;
  int columns;
  std::vector<uint64_t> cells = std::vector<uint64_t>(size_t(rows) * columns);

  uint64_t& at(int row, int column) { return cells[row * columns + column]; }
  uint64_t at(int row, int column) const { return cells[row * columns + column]; }
  Matrix transposed() const;
};

// The matrix is cut into strips of eight rows. In a strip, four lanes share each row, and each
// holds `run` neighbouring elements. A lane's runs go down the strips, then on to the next columns.
// That one rule gives the layouts that PTX documents for A, for C, and for B turned on its side.
struct Fragment {
  int rows;
  int columns;
  int element_bytes;
  int run;
  int elements_per_slot;
  std::vector<Slot> slots;

  int elements_per_lane() const { return rows * columns / kWarpSize; }
  int slots_needed() const { return elements_per_lane() / elements_per_slot; }
  std::pair<int, int> position(int lane, int element) const;

  Matrix gather(const Warp& warp) const;
  // Slots beyond those needed repeat the first ones, as wmma's do.
  void scatter(const Warp& warp, const Matrix& matrix) const;
};

struct MatrixTypes {
  ptx::Type d;
  ptx::Type a;
  ptx::Type b;
  ptx::Type c;
  bool saturates = false;
};

// a × b + c, with b given transposed.
Matrix multiply_accumulate(const Matrix& a, const Matrix& b, const Matrix& c, const MatrixTypes& types);

}  // namespace warploom::exec
