// The arithmetic behind cuBLAS's products, which Eigen does on the host.
#pragma once

#include <cstdint>
#include <vector>

namespace warploom::libraries {

// Its cells go column by column, as in BLAS.
struct Dense {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<double> cells = std::vector<double>(rows * columns);
};

Dense transposed(const Dense& matrix);
// `left` has as many columns as `right` has rows.
Dense product(const Dense& left, const Dense& right);

}  // namespace warploom::libraries
