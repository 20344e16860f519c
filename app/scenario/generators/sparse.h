// Where the entries of a made-up sparse matrix lie. A graph is such a matrix, with a row for each vertex.
#pragma once

#include <cstdint>
#include <vector>

namespace warploom::app {

// In compressed rows (CSR). Each row's columns rise.
struct SparsePattern {
  std::vector<int32_t> starts;  // one more than there are rows
  std::vector<int32_t> columns;
  int64_t longest_row = 0;

  int64_t row_of(int64_t entry) const;
};

// It has exactly rows * per_row entries. Rows differ in length, and none is empty. A row repeats a column only if it
// has more entries than there are columns.
SparsePattern random_matrix(int64_t rows, int64_t per_row, int64_t columns);

// It has exactly vertices * degree entries, and each edge is in the rows of both its ends. With a degree of 2 or more,
// every vertex can be reached from every other.
SparsePattern random_graph(int64_t vertices, int64_t degree);

}  // namespace warploom::app
