// Shapes and text.
#include "app/ui/kit/canvas.h"

#include <cmath>

namespace warploom::ui {
namespace {

ImDrawList& drawing() { return *ImGui::GetWindowDrawList(); }

}  // namespace

void Canvas::begin_frame() {
  painter_.begin_frame();
  landmarks.clear();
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

std::pair<ImFont*, float> Canvas::font_of(Face face) const {
  constexpr std::array kSizes{1.0F, 0.86F, 1.0F, 1.15F, 1.03F, 0.9F};
  ImFont* font = face >= Face::mono ? fonts_.mono : face >= Face::bold ? fonts_.bold : fonts_.regular;
  return {font, std::round(em(kSizes[int(face)]))};
}

void Canvas::push_font(Face face) const {
  ImGui::PushFont(font_of(face).first, font_of(face).second / ImGui::GetStyle().FontScaleMain);
}

float Canvas::width_of(std::string_view text, Face face) const {
  const auto [font, size] = font_of(face);
  return text.empty() ? 0 : font->CalcTextSizeA(size, FLT_MAX, 0, text.begin(), text.end()).x;
}

void Canvas::text(const Rect& area, std::string_view text, Style style) const {
  if (text.empty()) return;
  const auto [font, size] = font_of(style.face);
  std::string shown(text.substr(0, text.find('\n')));
  if (width_of(shown, style.face) > area.w + 1) {
    if (hovered(area)) tooltip(text);
    const float room = area.w - width_of("…", style.face);
    if (room <= 0) return;
    const char* cut = nullptr;
    font->CalcTextSizeA(size, room, 0, shown.data(), shown.data() + shown.size(), &cut);
    shown = shown.substr(0, cut - shown.data()) + "…";
  }
  const float x = area.x + (area.w - width_of(shown, style.face)) * float(style.align) / 2;
  drawing().AddText(font, size, {std::round(x), std::round(area.y + (area.h - size) / 2)},
                    style.colour != 0 ? style.colour : theme.text, shown.c_str());
}

float Canvas::height_of(std::string_view text, float width, Face face) const {
  const auto [font, size] = font_of(face);
  return text.empty()
             ? 0
             : std::round(font->CalcTextSizeA(size, FLT_MAX, std::max(width, em()), text.begin(), text.end()).y * 1.2F);
}

// ImGui sets lines with no space between them, so they are broken here and drawn one by one.
void Canvas::paragraph(const Rect& area, std::string_view text, Style style) const {
  const auto [font, size] = font_of(style.face);
  Rect rest = area;
  while (!text.empty()) {
    const std::string_view whole_line = text.substr(0, text.find('\n'));
    const size_t fits = font->CalcWordWrapPosition(size, whole_line.begin(), whole_line.end(), std::max(area.w, em())) -
                        whole_line.begin();
    const bool is_last = rest.h < size * 2.2F;
    this->text(rest.cut_top(size * 1.2F), is_last ? text : text.substr(0, fits), style);
    text.remove_prefix(is_last ? text.size() : fits);
    text.remove_prefix(text.starts_with('\n') ? 1 : std::min(text.find_first_not_of(' '), text.size()));
  }
}

void Canvas::caption(Rect& area, std::string_view text, Style style) const {
  if (!text.empty()) paragraph(area.cut_bottom(height_of(text, area.w, style.face) + 1, em(0.15F)), text, style);
}

void Canvas::legend(Rect& area, const std::vector<Key>& keys) const {
  std::vector<Rect> places;
  ImVec2 next{0, 0};
  for (const auto& [colour, label] : keys) {
    const float width = em(0.95F) + width_of(label, Face::small);
    if (next.x > 0 && next.x + width > area.w) next = {0, next.y + em(1.1F)};
    places.push_back({next.x, next.y, width, em(1.1F)});
    next.x += width + em(0.8F);
  }
  const Rect room = area.cut_bottom(next.y + em(1.1F), em(0.2F));
  for (size_t i = 0; i < keys.size(); ++i) {
    Rect place{room.x + places[i].x, room.y + places[i].y, places[i].w, places[i].h};
    fill(place.cut_left(em(0.62F), em(0.33F)).inset(0, em(0.24F)), keys[i].first, 2);
    text(place, keys[i].second, {Face::small, theme.dim});
  }
}

}  // namespace warploom::ui
