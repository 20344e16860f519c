// How an H100 multiplies matrices, to the last bit.
#pragma once

#include <vector>

#include "sim/core/small_float.h"
#include "sim/ptx/types.h"

namespace warploom::exec {

struct MatrixProduct {
  static constexpr int kDeepestOfFloats = 32;

  ptx::Type d;
  ptx::Type a;
  ptx::Type b;
  ptx::Type c;
  int depth = 0;                               // the products that each result adds up
  int batch = 0;                               // how many of them the tensor core adds at once
  Rounding rounding = Rounding::nearest_even;  // of f64
  bool saturates = false;
  bool counts_differences = false;  // bits are combined with xor, not and
  bool is_emulated = false;         // Volta's shape, which later GPUs work out with ordinary instructions

  // a × b + c, on raw elements. `factor_of` gives the place in b of each product's second factor, result after result.
  std::vector<uint64_t> operator()(const std::vector<uint64_t>& a_cells, const std::vector<uint64_t>& b_cells,
                                   std::vector<uint64_t> c_cells, const std::vector<uint16_t>& factor_of) const;
};

}  // namespace warploom::exec
