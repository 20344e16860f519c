// How an H100's tensor core multiplies matrices, to the last bit.
#pragma once

#include "sim/ptx/matrices.h"

namespace warploom::exec {

// It works on tiles: 16 rows of A, by 8 columns of B, along at most 256 bits of k. A tile is kept column after
// column, and B on its side, so that the rows lie together as a vector.
struct TensorCore {
  static constexpr int kRows = 16;
  static constexpr int kColumns = 8;
  static constexpr int kMostWords = 8;                   // along k
  static constexpr int kLeftWords = kMostWords * kRows;  // in a tile of A
  static constexpr int kRightWords = kMostWords * kColumns;
  static constexpr int kSums = kColumns * kRows;

  // The places of elements, among tiles that follow one another. Of A and B, a word holds `run` neighbours.
  static int left_place(ptx::Cell cell, int run) {
    return cell.row / kRows * kLeftWords + cell.column / run * kRows + cell.row % kRows;
  }
  static int right_place(ptx::Cell cell, int run) {
    return cell.row / kColumns * kRightWords + cell.column / run * kColumns + cell.row % kColumns;
  }
  static int sum_place(ptx::Cell cell, int columns) {
    return (cell.row / kRows * columns + cell.column) * kRows + cell.row % kRows;
  }

  ptx::Type a;
  ptx::Type b;
  ptx::Type c;
  ptx::Type d;
  int words = 0;                    // along k
  size_t batch = 0;                 // how many products of floats it adds at once
  bool widens = false;              // an H100's mma has no 8-bit floats, and makes f16 of them
  bool saturates = false;           // integers stop at their limits
  bool counts_differences = false;  // bits are combined with xor, not and

  // Nothing if no tensor core has such a product.
  static std::optional<TensorCore> of(const ptx::Instruction& instruction, const ptx::MatrixForm& form);

  // Adds the products of one tile of A with some tiles of B to as many tiles of sums, which have a word each.
  void multiply(const uint32_t* left, const uint32_t* right, uint32_t* sums, int tiles) const;
};

}  // namespace warploom::exec
