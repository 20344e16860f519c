// Draws maps of cells with shaders/cells.*: one rectangle and one draw call each, however many cells.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "app/ui/kit/rect.h"
#include "app/ui/kit/theme.h"

namespace warploom::ui {

class CellPainter {
 public:
  // Needs a current OpenGL context, with which its objects go.
  CellPainter();

  void begin_frame();
  // Adds a map to the current window's drawing. The caller fills in its colours, row by row.
  std::span<Colour> add(const Rect& area, int columns, int rows);
  // Before the frame is rendered.
  void upload();

 private:
  struct Map {
    const CellPainter* painter;
    Rect area;
    int columns;
    int rows;
    int first;
  };
  static void draw(const ImDrawList* list, const ImDrawCmd* command);

  unsigned program_ = 0;
  unsigned texture_ = 0;
  std::deque<Map> maps_;
  std::vector<Colour> colours_;
};

}  // namespace warploom::ui
