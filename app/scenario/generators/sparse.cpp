#include "app/scenario/generators/sparse.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "app/scenario/generators/random.h"

namespace warploom::app {
namespace {

using Entries = std::vector<std::pair<int32_t, int32_t>>;  // each one's row and column

constexpr int kTriesForANewEdge = 64;

SparsePattern compressed(Entries entries, int64_t rows) {
  std::ranges::sort(entries);
  SparsePattern pattern{std::vector<int32_t>(rows + 1)};
  for (const auto& [row, column] : entries) {
    pattern.longest_row = std::max<int64_t>(pattern.longest_row, ++pattern.starts[row + 1]);
    pattern.columns.push_back(column);
  }
  for (int64_t row = 0; row < rows; ++row) pattern.starts[row + 1] += pattern.starts[row];
  return pattern;
}

// All start alike. Then each row gives some of its entries to another, so that a few grow long.
std::vector<int64_t> row_lengths(int64_t rows, int64_t per_row, int64_t columns, Draws& draws) {
  std::vector<int64_t> lengths(rows, per_row);
  const int64_t most = std::max(std::min(4 * per_row, columns), per_row);
  for (int64_t& length : lengths) {
    int64_t& other = lengths[draws.below(rows)];
    const int64_t given = std::min(draws.below(length), most - other);
    length -= given;
    other += given;
  }
  return lengths;
}

}  // namespace

int64_t SparsePattern::row_of(int64_t entry) const {
  return std::ranges::upper_bound(starts, entry) - starts.begin() - 1;
}

SparsePattern random_matrix(int64_t rows, int64_t per_row, int64_t columns) {
  Draws draws;
  const std::vector<int64_t> lengths = row_lengths(rows, per_row, columns, draws);
  Entries entries;
  for (int64_t row = 0; row < rows; ++row) {
    // One entry in each of so many equal stretches of the row.
    for (int64_t k = 0; k < lengths[row]; ++k) {
      const int64_t first = k * columns / lengths[row];
      entries.emplace_back(row, first + draws.below((k + 1) * columns / lengths[row] - first));
    }
  }
  return compressed(std::move(entries), rows);
}

SparsePattern random_graph(int64_t vertices, int64_t degree) {
  Draws draws;
  Entries entries;
  std::unordered_set<int64_t> joined;
  const auto is_new = [&](int64_t a, int64_t b) {
    return a != b && joined.insert(std::min(a, b) * vertices + std::max(a, b)).second;
  };
  for (int64_t edge = 1; edge <= vertices * degree / 2; ++edge) {
    // The first edges make a tree: each vertex is joined to an earlier one.
    const bool is_in_tree = edge < vertices;
    int64_t a = 0;
    int64_t b = 0;
    for (int tries = 0; tries < kTriesForANewEdge && !is_new(a, b); ++tries) {
      a = is_in_tree ? edge : draws.below(vertices);
      b = draws.below(is_in_tree ? edge : vertices);
    }
    entries.emplace_back(a, b);
    entries.emplace_back(b, a);
  }
  if (vertices * degree % 2 != 0) entries.emplace_back(vertices - 1, vertices - 1);
  return compressed(std::move(entries), vertices);
}

}  // namespace warploom::app
