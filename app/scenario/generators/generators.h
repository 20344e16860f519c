// The functions with which an expression makes sorted data, text, images, sparse matrices and graphs.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "app/scenario/generators/sparse.h"

namespace warploom::app {

// What a generator must make whole before it can give one element. It is kept while one buffer is filled.
struct Generated {
  std::map<std::array<int64_t, 3>, SparsePattern> patterns;
  std::map<std::array<int64_t, 2>, std::vector<int32_t>> orders;
  int64_t elements = 0;
};

struct Generator {
  using Values = std::span<const int64_t>;

  std::string_view name;
  size_t fewest_values;
  size_t most_values;
  int64_t (*make)(Values values, Generated& generated);  // throws InputError
};

// Null if there is none.
const Generator* generator_named(std::string_view name);

}  // namespace warploom::app
