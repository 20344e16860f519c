// A matrix's numbers in their own rows and columns. Where they do not all fit, a small map of the whole stands beside
// them, and a click on it chooses the part to read.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "app/ui/views/view.h"

namespace warploom::ui {

struct MatrixTable {
  int64_t count = 0;
  std::span<const int64_t> extents;
  std::optional<uint64_t> focus;  // it comes into sight whenever it changes
  std::function<Colour(int64_t element)> colour_of;
  std::function<void(int64_t element, const Rect& cell)> draw_cell;
  std::span<const uint64_t> noted;  // these show on the map however large it is
};

inline float height_of_rows(int64_t rows) { return em(1.1F) + float(rows) * em(1.3F); }

void draw_matrix_table(const View& view, Rect area, const MatrixTable& table);

}  // namespace warploom::ui
