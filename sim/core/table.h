// An enumeration's traits stand in a table that it indexes.
#pragma once

#include <array>
#include <cstddef>

namespace warploom {

// For a static_assert: the rows are in the enumeration's order, and none is missing.
template <typename Row, size_t kRows, typename Enum>
constexpr bool has_a_row_for_each(const std::array<Row, kRows>& table, Enum Row::* key, Enum last) {
  for (size_t i = 0; i < kRows; ++i) {
    if (size_t(table[i].*key) != i) return false;
  }
  return kRows == size_t(last) + 1;
}

}  // namespace warploom
