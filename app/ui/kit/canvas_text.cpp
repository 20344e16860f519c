// Text: measuring it, breaking it into lines, and drawing it.
#include <fmt/format.h>

#include <cmath>

#include "app/ui/kit/canvas.h"

namespace warploom::ui {
namespace {

using Font = std::pair<ImFont*, float>;

constexpr float kLineSpacing = 1.2F;

float measure(Font font, std::string_view text) {
  return text.empty() ? 0 : font.first->CalcTextSizeA(font.second, FLT_MAX, 0, text.begin(), text.end()).x;
}

size_t bytes_that_fit(Font font, std::string_view text, float width) {
  const char* end = text.begin();
  if (!text.empty()) font.first->CalcTextSizeA(font.second, width + 0.5F, 0, text.begin(), text.end(), &end);
  return end - text.begin();
}

}  // namespace

bool may_break_at(std::string_view text, size_t at) {
  const auto is_ideograph = [&](size_t start) { return uint8_t(text[start]) >= 0xe3; };  // its first byte of three
  if (text[at] == ' ' || text[at - 1] == ' ') return true;
  const bool is_inside_letter = (uint8_t(text[at]) & 0xc0) == 0x80;
  if (is_inside_letter || (!is_ideograph(at) && !(at >= 3 && is_ideograph(at - 3)))) return false;
  const bool closes = uint8_t(text[at]) >= 0xe0 &&
                      std::string_view("，。、：；？！）》”…").find(text.substr(at, 3)) != std::string_view::npos;
  return !closes && !text.substr(0, at).ends_with("（") && !text.substr(0, at).ends_with("“");
}

std::pair<ImFont*, float> Canvas::font_of(Face face) const {
  constexpr std::array kSizes{1.0F, 0.86F, 1.15F, 1.0F, 1.15F, 1.03F, 0.9F};
  ImFont* font = face >= Face::mono ? fonts_.mono : face >= Face::bold ? fonts_.bold : fonts_.regular;
  return {font, std::round(em(kSizes[int(face)]))};
}

void Canvas::push_font(Face face) const {
  ImGui::PushFont(font_of(face).first, font_of(face).second / ImGui::GetStyle().FontScaleMain);
}

std::string Canvas::shown(const Text& text, Face face) const {
  if (on_drawn) on_drawn(text, face);
  return say(text);
}

float Canvas::width_of(const Text& text, Face face) const { return measure(font_of(face), say(text)); }

void Canvas::text(const Rect& area, const Text& text, Style style) const { put(area, shown(text, style.face), style); }

void Canvas::number(const Rect& area, double value, Style style) const {
  std::string digits;
  for (int count = 6; count > 0 && (digits.empty() || measure(font_of(style.face), digits) > area.w); --count)
    digits = fmt::format("{:.{}g}", value, count);
  put(area, digits, style);
}

void Canvas::put(const Rect& area, std::string_view text, Style style) const {
  if (text.empty()) return;
  const auto font = font_of(style.face);
  std::string line(text.substr(0, text.find('\n')));
  if (line.size() < text.size() || measure(font, line) > area.w + 1) {
    if (style.face < Face::mono) cut_texts.emplace(text);
    if (hovered(area)) tooltip(as_is(text));
    const float room = area.w - measure(font, "…");
    if (room <= 0) return;
    line = line.substr(0, bytes_that_fit(font, line, room)) + "…";
  }
  const float x = area.x + (area.w - measure(font, line)) * float(style.align) / 2;
  ImGui::GetWindowDrawList()->AddText(font.first, font.second,
                                      {std::round(x), std::round(area.y + (area.h - font.second) / 2)},
                                      style.colour != 0 ? style.colour : theme.text, line.c_str());
}

// ImGui breaks lines only at spaces, of which Chinese has none.
std::vector<std::string_view> Canvas::lines_of(std::string_view text, float width, Face face) const {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    const size_t fits = bytes_that_fit(font_of(face), whole, std::max(width, em(2)));
    size_t end = fits;
    while (end > 0 && end < whole.size() && !may_break_at(whole, end)) --end;
    lines.push_back(text.substr(0, end > 0 ? end : fits));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with('\n') ? 1 : std::min(text.find_first_not_of(' '), text.size()));
  }
  return lines;
}

float Canvas::height_of(const Text& text, float width, Face face) const {
  return std::round(float(lines_of(say(text), width, face).size()) * font_of(face).second * kLineSpacing);
}

void Canvas::paragraph(const Rect& area, const Text& text, Style style) const {
  const std::string words = shown(text, style.face);
  const float height = font_of(style.face).second * kLineSpacing;
  Rect rest = area;
  for (const std::string_view line : lines_of(words, area.w, style.face)) {
    if (rest.h < 2 * height - 3)
      return put(rest.cut_top(height), std::string_view(words).substr(line.data() - words.data()), style);
    put(rest.cut_top(height), line, style);
  }
}

float Canvas::size_to_fit(const Rect& cell, const std::string& text) const {
  const float width = measure({fonts_.regular, em()}, text) / em();
  const float size = std::floor(std::min({(cell.w * 0.92F - 2) / width, cell.h * 0.85F - 1, em(1.5F)}));
  return size >= em(0.6F) ? std::min(size, std::max(std::floor(cell.h * 0.4F), std::round(em(0.86F)))) : 0;
}

void Canvas::stamp(const Rect& cell, const std::string& text, float size, Colour ground) const {
  if (on_drawn) on_drawn(as_is(text), Face::small_mono);
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(ground);
  const bool is_bright = 0.3F * parts.x + 0.59F * parts.y + 0.11F * parts.z > 0.52F;
  ImGui::GetWindowDrawList()->AddText(
      fonts_.regular, size,
      {std::round(cell.centre().x - measure({fonts_.regular, size}, text) / 2), std::round(cell.centre().y - size / 2)},
      is_bright ? IM_COL32_BLACK : IM_COL32_WHITE, text.c_str());
}

void Canvas::caption(Rect& area, const Text& text, Style style) const {
  if (!text.empty()) paragraph(area.cut_bottom(height_of(text, area.w, style.face) + 1, em(0.15F)), text, style);
}

void Canvas::legend(Rect& area, const std::vector<Key>& keys) {
  std::vector<Rect> places;
  ImVec2 next{0, 0};
  for (const auto& [colour, label] : keys) {
    const float width = em(0.95F) + width_of(label, Face::small);
    if (next.x > 0 && next.x + width > area.w) next = {0, next.y + em(1.1F)};
    places.push_back({next.x, next.y, width, em(1.1F)});
    next.x += width + em(0.8F);
  }
  const Rect room = area.cut_bottom(next.y + em(1.1F), em(0.2F));
  if (!keys.empty() && room.h < next.y + em(1.1F) - 1) cut_texts.emplace(say(keys.back().second));
  for (size_t i = 0; i < keys.size(); ++i) {
    Rect place{room.x + places[i].x, room.y + places[i].y, places[i].w, places[i].h};
    const Rect swatch = place.cut_left(em(0.62F), em(0.33F)).inset(0, em(0.24F));
    if (keys[i].first == theme.untraced()) {
      raster(swatch.inset(-2), 1, 1).front() = keys[i].first;
    } else {
      fill(swatch, keys[i].first, 2);
    }
    text(place, keys[i].second, {Face::small, theme.dim});
  }
}

}  // namespace warploom::ui
