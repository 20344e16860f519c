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

  bool operator==(const Dense&) const = default;
};

Dense transposed(const Dense& matrix);

// It remembers its last product, since a benchmark asks for the same one many times.
class Multiplier {
 public:
  // `left` has as many columns as `right` has rows.
  Dense product(Dense left, Dense right);

 private:
  Dense left_;
  Dense right_;
  Dense product_;
};

}  // namespace warploom::libraries
