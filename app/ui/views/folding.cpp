#include "app/ui/views/folding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace warploom::ui {
namespace {

constexpr int64_t kMostChannels = 4;
constexpr int64_t kShortestFold = 16;  // so that a short list does not look like a matrix

std::vector<int64_t> extents_of(const Dim3& size) {
  const std::array<int64_t, 3> all{size.z, size.y, size.x};
  return {size.rank() == 1 ? all.end() : all.end() - size.rank(), all.end()};
}

}  // namespace

Folding::Folding(int64_t count, std::span<const int64_t> extents, const Rect& room, bool may_be_image) : count_(count) {
  if (extents.size() < 2) {
    fold(room);
    return;
  }
  if (may_be_image && extents.size() > 2 && extents.back() <= kMostChannels &&
      extents[extents.size() - 2] > kMostChannels) {
    channels_ = extents.back();
    extents = extents.first(extents.size() - 1);
  }
  width_ = extents.back();
  height_ = extents[extents.size() - 2];
  layers_ = std::max<int64_t>(divide_up(count, width_ * height_ * channels_), 1);
  gap_ = layers_ > 1 ? std::max<int64_t>(std::min(width_, height_) / 4, 1) : 0;
  const auto pitch_with = [&](int64_t across) {
    return std::min(room.w / float(across * (width_ + gap_) - gap_),
                    room.h / float(divide_up(layers_, across) * (height_ + gap_) - gap_));
  };
  for (int64_t across = 2; across <= layers_; across += 1 + across / 32) {
    if (pitch_with(across) > pitch_with(across_)) across_ = across;
  }
}

Folding::Folding(const Dim3& size, const Rect& room) : Folding(int64_t(size.volume()), extents_of(size), room, false) {}

Folding::Folding(int64_t first, int64_t count, const Rect& room) : first_(first), count_(count) { fold(room); }

// Cells that are a little wider than tall hold the longest numbers.
void Folding::fold(const Rect& room) {
  const auto pitch_with = [&](int64_t width) {
    return std::min(room.w / float(width) / 1.4F, room.h / float(divide_up(count_, width)));
  };
  is_list_ = true;
  width_ = std::clamp<int64_t>(count_, 1, kShortestFold);
  while (width_ < count_ && pitch_with(2 * width_) > pitch_with(width_)) width_ *= 2;
  width_ = std::clamp<int64_t>(count_, 1, width_);
  height_ = std::max<int64_t>(divide_up(count_, width_), 1);
}

Cell Folding::cell_of(int64_t index) const {
  const int64_t pixel = (index - first_) / channels_;
  const int64_t layer = pixel / (width_ * height_);
  return {layer % across_ * (width_ + gap_) + pixel % width_,
          layer / across_ * (height_ + gap_) + pixel / width_ % height_};
}

std::optional<int64_t> Folding::index_at(const Cell& cell) const {
  const int64_t x = cell.column % (width_ + gap_);
  const int64_t y = cell.row % (height_ + gap_);
  const int64_t layer = cell.row / (height_ + gap_) * across_ + cell.column / (width_ + gap_);
  const int64_t index = ((layer * height_ + y) * width_ + x) * channels_;
  return x < width_ && y < height_ && index < count_ ? std::optional(first_ + index) : std::nullopt;
}

void Folding::paint(CellMap& map, int64_t first, int64_t count, Colour colour, float share) const {
  const int64_t end = divide_up(std::clamp<int64_t>(first + count - first_, 0, count_), channels_);
  for (int64_t pixel = std::max<int64_t>(first - first_, 0) / channels_; pixel < end;) {
    const int64_t length = std::min(end - pixel, width_ - pixel % width_);
    map.paint(cell_of(first_ + pixel * channels_), length, colour, share);
    pixel += length;
  }
}

std::string Folding::row_label(int64_t row) const { return std::to_string(is_list_ ? first_ + row * width_ : row); }

bool Folding::make_room_for_rulers(const Canvas& canvas, Rect& area) const {
  if (area.h < Canvas::em(5) || area.w < Canvas::em(8)) return false;
  if (layers_ == 1) area.cut_left(canvas.width_of(as_is(row_label(height_ - 1)), Face::small_mono) + Canvas::em(0.4F));
  area.cut_top(Canvas::em(1));
  return true;
}

void Folding::number_layers(const Canvas& canvas, const CellWindow& window) const {
  const Rect between = window.place_of({0, 0}, width_, gap_);
  if (between.w < Canvas::em(2) || (across_ < layers_ && between.h < Canvas::em(0.7F))) return;
  for (int64_t layer = 0; layer < layers_; ++layer) {
    const Cell corner = cell_of(layer * width_ * height_ * channels_);
    const Rect place = window.place_of(corner);
    if (window.shows(corner))
      canvas.text({place.x, place.y - Canvas::em(0.9F), between.w, Canvas::em(0.9F)}, as_is(fmt::format("[{}]", layer)),
                  {Face::small_mono, canvas.theme.dim});
  }
}

void Folding::draw_rulers(const Canvas& canvas, const CellWindow& window) const {
  if (layers_ > 1) return number_layers(canvas, window);
  ui::draw_rulers(
      canvas, window, [&](int64_t column) { return (is_list_ ? "+" : "") + std::to_string(column); },
      [&](int64_t row) { return row_label(row); });
}

}  // namespace warploom::ui
