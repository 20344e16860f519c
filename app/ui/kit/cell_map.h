// Maps of cells that fill their room, zoom, and carry labels where those fit. Their cost follows pixels, not cells.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "app/ui/kit/canvas.h"

namespace warploom::ui {

// The part of a map that is in sight, and where it is on the screen.
struct CellWindow {
  Rect area;
  Cell first{0, 0};
  int64_t columns = 0;
  int64_t rows = 0;

  float pitch() const { return std::min(area.w / float(columns), area.h / float(rows)); }
  bool shows(const Cell& cell) const;
  Rect place_of(const Cell& cell, int64_t wide = 1, int64_t tall = 1) const;
  std::optional<Cell> hovered() const;
};

struct CellFit {
  float stretch = 1;  // how much longer than its other side a cell's side may be
  bool is_centred = false;
};

CellWindow fit_cells(const Rect& area, int64_t columns, int64_t rows, CellFit fit = {});
// The same until the wheel zooms it. Dragging then moves it.
CellWindow zoom_cells(const char* id, const Rect& area, int64_t columns, int64_t rows, CellFit fit = {});

// It can be painted on until the next map is made.
class CellMap {
 public:
  using Label = std::function<std::string(const Cell&)>;

  CellMap(Canvas& canvas, const CellWindow& window, const Canvas::CellColour& colour_of);

  // Some cells of a row. Unlike the colours that the map starts with, which are sampled, these always show.
  void paint(const Cell& from, int64_t length, Colour colour, float share = 1);
  // In every cell, if the longest fits in one.
  void label(const std::string& longest, const Label& label_of) const;

 private:
  Canvas& canvas_;
  CellWindow window_;
  int64_t across_;
  int64_t down_;
  std::span<Colour> colours_;
};

// Numbers above and to the left of a map, as many as have room. An empty one is left out.
void draw_rulers(const Canvas& canvas, const CellWindow& window, const std::function<std::string(int64_t)>& of_column,
                 const std::function<std::string(int64_t)>& of_row);

}  // namespace warploom::ui
