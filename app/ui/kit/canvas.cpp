// Shapes.
#include "app/ui/kit/canvas.h"

#include <cmath>

namespace warploom::ui {
namespace {

ImDrawList& drawing() { return *ImGui::GetWindowDrawList(); }

}  // namespace

void Canvas::begin_frame() {
  painter_.begin_frame();
  landmarks.clear();
  cut_texts.clear();
}

void Canvas::fill(const Rect& area, Colour colour, float rounding) {
  drawing().AddRectFilled(area.min(), area.max(), colour, rounding);
}

void Canvas::outline(const Rect& area, Colour colour, float thickness) {
  drawing().PathRect(area.min(), area.max(), em(0.2F));
  drawing().PathStroke(colour, thickness, ImDrawFlags_Closed);
}

void Canvas::line(ImVec2 from, ImVec2 to, Colour colour, float thickness) {
  drawing().AddLine(from, to, colour, thickness);
}

void Canvas::icon(const Rect& area, Icon icon, Colour colour) {
  const auto at = [centre = area.centre(), unit = em(0.32F)](float x, float y) {
    return ImVec2(centre.x + x * unit, centre.y + y * unit);
  };
  const auto stroke = [&](std::initializer_list<ImVec2> points) {
    for (const ImVec2 point : points) drawing().PathLineTo(point);
    drawing().PathStroke(colour, em(0.1F));
  };
  const float way = icon == Icon::back || icon == Icon::first ? -1 : 1;
  const float corner = icon == Icon::enlarge ? 1 : 0.25F;
  switch (icon) {
    case Icon::enlarge:
    case Icon::shrink:
      for (const float side : {-1.0F, 1.0F})
        stroke({at(side * corner, side * (corner - 1.25F)), at(side * corner, -side * corner),
                at(side * (1.25F - corner), -side * corner)});
      return;
    case Icon::tick: return stroke({at(-0.9F, 0), at(-0.3F, 0.7F), at(0.9F, -0.8F)});
    case Icon::down: return drawing().AddTriangleFilled(at(-0.7F, -0.4F), at(0.7F, -0.4F), at(0, 0.5F), colour);
    case Icon::pause:
      for (const float left : {-0.8F, 0.2F}) drawing().AddRectFilled(at(left, -1), at(left + 0.6F, 1), colour);
      return;
    case Icon::play: return drawing().AddTriangleFilled(at(-0.8F, -1.1F), at(1, 0), at(-0.8F, 1.1F), colour);
    case Icon::first:
    case Icon::last: stroke({at(way * 1.1F, -1), at(way * 1.1F, 1)}); [[fallthrough]];
    default: stroke({at(-way * 0.6F, -1), at(way * 0.4F, 0), at(-way * 0.6F, 1)});
  }
}

}  // namespace warploom::ui
