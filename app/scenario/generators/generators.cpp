#include "app/scenario/generators/generators.h"

#include <algorithm>
#include <numeric>

#include "app/scenario/generators/random.h"
#include "app/scenario/generators/samples.h"
#include "sim/core/error.h"

namespace warploom::app {
namespace {

using Given = Generator::Values;

constexpr int64_t kMostGenerated = 1 << 25;
constexpr int64_t kLastIndex = int64_t{1} << 40;

int64_t within(Given values, size_t position, int64_t least, int64_t most) {
  const int64_t value = values[position];
  if (value < least || value > most) {
    refuse("generator.out_of_range"_id,
           {{"position", position + 1}, {"value", value}, {"least", least}, {"most", most}});
  }
  return value;
}

int64_t size_in(Given values, size_t position) { return within(values, position, 1, kMostGenerated); }

void make_room(Generated& generated, int64_t elements) {
  generated.elements += elements;
  if (generated.elements > kMostGenerated) refuse("generator.too_large"_id, {{"most", kMostGenerated}});
}

// A graph has no number of columns.
const SparsePattern& pattern_of(int64_t rows, int64_t per_row, int64_t columns, Generated& generated) {
  const std::array key{rows, per_row, columns};
  if (const auto known = generated.patterns.find(key); known != generated.patterns.end()) return known->second;
  make_room(generated, rows * per_row);
  return generated.patterns[key] = columns == 0 ? random_graph(rows, per_row) : random_matrix(rows, per_row, columns);
}

// From `first` on, the values are its rows, its entries for each, and perhaps its columns.
const SparsePattern& matrix_in(Given values, size_t first, Generated& generated) {
  const int64_t rows = size_in(values, first);
  const int64_t per_row = size_in(values, first + 1);
  return pattern_of(rows, per_row, values.size() > first + 2 ? size_in(values, first + 2) : rows, generated);
}

const SparsePattern& graph_in(Given values, Generated& generated) {
  const int64_t vertices = size_in(values, 1);
  return pattern_of(vertices, size_in(values, 2), 0, generated);
}

int64_t element_of(const std::vector<int32_t>& all, Given values) {
  return all[within(values, 0, 0, std::ssize(all) - 1)];
}

int64_t row_of_entry(const SparsePattern& pattern, Given values) {
  return pattern.row_of(within(values, 0, 0, std::ssize(pattern.columns) - 1));
}

int64_t seed_in(Given values, size_t position) { return values.size() > position ? values[position] : 0; }

int64_t shuffled(Given values, Generated& generated) {
  const int64_t count = size_in(values, 1);
  const int64_t seed = seed_in(values, 2);
  std::vector<int32_t>& order = generated.orders[{count, seed}];
  if (order.empty()) {
    make_room(generated, count);
    order.resize(count);
    std::iota(order.begin(), order.end(), 0);
    for (int64_t i = count - 1; i > 0; --i) std::swap(order[i], order[int64_t(random_at(i, seed) * double(i + 1))]);
  }
  return element_of(order, values);
}

int64_t image_sample(Given values, Generated& /*generated*/) {
  const int64_t rows = size_in(values, 1);
  const int64_t columns = size_in(values, 2);
  const int64_t channels = values.size() > 3 ? within(values, 3, 1, 4) : 1;
  return image_at(within(values, 0, 0, kLastIndex), rows, columns, channels);
}

constexpr auto kGenerators = std::to_array<Generator>({
    {"sorted", 1, 2, [](Given it, Generated&) { return sorted_at(within(it, 0, 0, kLastIndex), seed_in(it, 1)); }},
    {"shuffled", 2, 3, shuffled},
    {"text", 1, 1, [](Given it, Generated&) { return text_at(within(it, 0, 0, kLastIndex)); }},
    {"image", 3, 4, image_sample},
    {"row_start", 3, 4, [](Given it, Generated& made) { return element_of(matrix_in(it, 1, made).starts, it); }},
    {"entry_row", 3, 4, [](Given it, Generated& made) { return row_of_entry(matrix_in(it, 1, made), it); }},
    {"entry_column", 3, 4, [](Given it, Generated& made) { return element_of(matrix_in(it, 1, made).columns, it); }},
    {"longest_row", 2, 3, [](Given it, Generated& made) { return matrix_in(it, 0, made).longest_row; }},
    {"edge_start", 3, 3, [](Given it, Generated& made) { return element_of(graph_in(it, made).starts, it); }},
    {"edge_from", 3, 3, [](Given it, Generated& made) { return row_of_entry(graph_in(it, made), it); }},
    {"edge_to", 3, 3, [](Given it, Generated& made) { return element_of(graph_in(it, made).columns, it); }},
});

}  // namespace

const Generator* generator_named(std::string_view name) {
  const auto* found = std::ranges::find(kGenerators, name, &Generator::name);
  return found == kGenerators.end() ? nullptr : found;
}

}  // namespace warploom::app
