// Where the members of an array, a grid or a block lie in a map of cells. A list is folded into rows, a matrix is as it
// is, a volume's layers stand side by side, and an image has one cell for each pixel.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/ui/kit/cell_map.h"
#include "sim/core/geometry.h"

namespace warploom::ui {

class Folding {
 public:
  // `extents` are rows first, and empty for a list. `room` is what it should fill.
  Folding(int64_t count, std::span<const int64_t> extents, const Rect& room, bool may_be_image = true);
  Folding(const Dim3& size, const Rect& room);
  // A stretch of a list.
  Folding(int64_t first, int64_t count, const Rect& room);

  bool is_list() const { return is_list_; }
  int64_t channels() const { return channels_; }
  int64_t columns() const { return across_ * (width_ + gap_) - gap_; }
  int64_t rows() const { return divide_up(layers_, across_) * (height_ + gap_) - gap_; }
  CellFit fit() const { return {is_list_ ? 2.0F : 1.0F}; }

  Cell cell_of(int64_t index) const;
  std::optional<int64_t> index_at(const Cell& cell) const;  // of a pixel's first channel
  void paint(CellMap& map, int64_t first, int64_t count, Colour colour, float share = 1) const;

  // Takes the room for draw_rulers() from `area`, unless that would leave too little. Returns whether it did.
  bool make_room_for_rulers(const Canvas& canvas, Rect& area) const;
  void draw_rulers(const Canvas& canvas, const CellWindow& window) const;

 private:
  void fold(const Rect& room);
  void number_layers(const Canvas& canvas, const CellWindow& window) const;
  std::string row_label(int64_t row) const;

  int64_t first_ = 0;
  int64_t count_;
  int64_t channels_ = 1;
  int64_t width_ = 1;
  int64_t height_ = 1;
  int64_t layers_ = 1;
  int64_t across_ = 1;  // layers
  int64_t gap_ = 0;
  bool is_list_ = false;
};

}  // namespace warploom::ui
