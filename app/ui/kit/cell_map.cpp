#include "app/ui/kit/cell_map.h"

#include <algorithm>
#include <cmath>

namespace warploom::ui {
namespace {

constexpr float kLargestCell = 14;  // in ems
constexpr float kClosestZoom = 3;   // to which smaller cells can be enlarged
constexpr float kThinnestMap = 0.6F;

int64_t samples_of(int64_t cells, float pixels) { return std::clamp<int64_t>(int64_t(pixels) / 2 + 1, 0, cells); }

ImVec2 fitting_pitch(const Rect& area, int64_t columns, int64_t rows, float stretch) {
  const float x = std::min(area.w / float(columns), Canvas::em(kLargestCell));
  const float y = std::min(area.h / float(rows), Canvas::em(kLargestCell));
  return {std::min(x, y * stretch), std::min(y, x * stretch)};
}

Rect placed(const Rect& room, float width, float height, bool is_centred) {
  width = std::min(std::max(width, Canvas::em(kThinnestMap)), room.w);
  height = std::min(std::max(height, Canvas::em(kThinnestMap)), room.h);
  const float share = is_centred ? 0.5F : 0;
  return {std::round(room.x + share * (room.w - width)), std::round(room.y + share * (room.h - height)), width, height};
}

}  // namespace

bool CellWindow::shows(const Cell& cell) const {
  return cell.column >= first.column && cell.column < first.column + columns && cell.row >= first.row &&
         cell.row < first.row + rows;
}

Rect CellWindow::place_of(const Cell& cell, int64_t wide, int64_t tall) const {
  const double x = area.w / double(columns);
  const double y = area.h / double(rows);
  return {area.x + float(double(cell.column - first.column) * x), area.y + float(double(cell.row - first.row) * y),
          float(double(wide) * x), float(double(tall) * y)};
}

std::optional<Cell> CellWindow::hovered() const {
  if (columns < 1 || rows < 1 || !Canvas::hovered(area)) return std::nullopt;
  const ImVec2 mouse = ImGui::GetMousePos();
  return Cell{first.column + std::min(int64_t((mouse.x - area.x) / area.w * double(columns)), columns - 1),
              first.row + std::min(int64_t((mouse.y - area.y) / area.h * double(rows)), rows - 1)};
}

CellWindow fit_cells(const Rect& area, int64_t columns, int64_t rows, CellFit fit) {
  if (columns < 1 || rows < 1 || area.w < 1 || area.h < 1) return {};
  const ImVec2 pitch = fitting_pitch(area, columns, rows, fit.stretch);
  return {placed(area, pitch.x * float(columns), pitch.y * float(rows), fit.is_centred), {0, 0}, columns, rows};
}

CellWindow zoom_cells(const char* id, const Rect& area, int64_t columns, int64_t rows, CellFit fit) {
  if (columns < 1 || rows < 1 || area.w < 1 || area.h < 1) return {};
  ImGui::PushID(id);
  const auto kept = [](const char* key) { return ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(key)); };
  for (const char* key : {"zoom", "left", "top"}) kept(key);  // adding one moves the others
  float& zoom = *kept("zoom");
  float& left = *kept("left");  // as shares of the whole
  float& top = *kept("top");
  ImGui::PopID();

  const ImGuiIO& io = ImGui::GetIO();
  const bool is_hovered = Canvas::hovered(area);
  const bool drags = is_hovered && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
  const ImVec2 fitting = fitting_pitch(area, columns, rows, fit.stretch);
  const float before = std::exp2(zoom);
  zoom = std::clamp(zoom + (is_hovered ? io.MouseWheel / 2 : 0), 0.0F,
                    std::max(std::log2(Canvas::em(kClosestZoom) / std::min(fitting.x, fitting.y)), 0.0F));
  const float scale = std::exp2(zoom);
  const auto window_on = [&](float& start, int64_t count, float room, float pitch, float mouse, float moved) {
    const int64_t shown = zoom == 0 ? count : std::clamp<int64_t>(int64_t(room / pitch / scale + 0.01F), 1, count);
    if (is_hovered) start += (mouse / before - mouse / scale - (drags ? moved / scale : 0)) / pitch / float(count);
    start = std::clamp(start, 0.0F, 1 - float(shown) / float(count));
    return std::pair(std::min<int64_t>(std::llround(double(start) * double(count)), count - shown), shown);
  };
  const auto [column, across] = window_on(left, columns, area.w, fitting.x, io.MousePos.x - area.x, io.MouseDelta.x);
  const auto [row, down] = window_on(top, rows, area.h, fitting.y, io.MousePos.y - area.y, io.MouseDelta.y);
  return {placed(area, float(across) * fitting.x * scale, float(down) * fitting.y * scale, fit.is_centred),
          {column, row},
          across,
          down};
}

CellMap::CellMap(Canvas& canvas, const CellWindow& window, const Canvas::CellColour& colour_of)
    : canvas_(canvas),
      window_(window),
      across_(samples_of(window.columns, window.area.w)),
      down_(samples_of(window.rows, window.area.h)) {
  if (across_ == 0 || down_ == 0) return;
  colours_ = canvas.raster(window.area, int(across_), int(down_));
  for (int64_t y = 0; y < down_; ++y) {
    for (int64_t x = 0; x < across_; ++x)
      colours_[y * across_ + x] =
          colour_of(window.first.column + x * window.columns / across_, window.first.row + y * window.rows / down_);
  }
}

void CellMap::paint(const Cell& from, int64_t length, Colour colour, float share) {
  const int64_t first = std::max<int64_t>(from.column - window_.first.column, 0);
  const int64_t last = std::min(from.column + length - window_.first.column, window_.columns) - 1;
  const int64_t row = from.row - window_.first.row;
  if (colours_.empty() || first > last || row < 0 || row >= window_.rows) return;
  for (int64_t x = first * across_ / window_.columns; x <= last * across_ / window_.columns; ++x) {
    Colour& cell = colours_[row * down_ / window_.rows * across_ + x];
    cell = share < 1 ? mix(cell, colour, share) : colour;
  }
}

void CellMap::label(const std::string& longest, const Label& label_of) const {
  if (colours_.empty() || across_ != window_.columns || down_ != window_.rows) return;
  const float size = canvas_.size_to_fit(window_.place_of(window_.first), longest);
  for (int64_t at = 0; size > 0 && at < std::ssize(colours_); ++at) {
    const Cell cell{window_.first.column + at % across_, window_.first.row + at / across_};
    const Rect place = window_.place_of(cell);
    if (colours_[at] != 0)
      canvas_.stamp({place.x - 1, place.y - 1, place.w, place.h}, label_of(cell), size, colours_[at]);
  }
}

void draw_rulers(const Canvas& canvas, const CellWindow& window, const std::function<std::string(int64_t)>& of_column,
                 const std::function<std::string(int64_t)>& of_row) {
  if (window.columns < 1 || window.rows < 1) return;
  const auto every = [](float room, float pitch) { return int64_t(std::bit_ceil(uint64_t(std::ceil(room / pitch)))); };
  const Rect cell = window.place_of(window.first);
  const Style style{Face::small_mono, canvas.theme.dim, Align::left};
  const int64_t end = window.first.column + window.columns;
  const float width = canvas.width_of(as_is(std::to_string(end) + "0"), style.face) + Canvas::em(0.5F);
  for (int64_t step = every(width, cell.w), x = round_up(window.first.column, step); x < end; x += step) {
    const Rect place{window.place_of({x, 0}).x, cell.y - Canvas::em(1), std::max(cell.w, width), Canvas::em(0.9F)};
    if (step == 1 || place.x + width <= window.area.right() + Canvas::em())
      canvas.text(place, as_is(of_column(x)), {style.face, style.colour, step == 1 ? Align::centre : Align::left});
  }
  const float height = std::max(cell.h, Canvas::em(0.8F));
  for (int64_t step = every(Canvas::em(1.1F), cell.h), y = round_up(window.first.row, step);
       y < window.first.row + window.rows; y += step)
    canvas.text({cell.x - Canvas::em(8.25F), window.place_of({0, y}).y - 1, Canvas::em(8), height}, as_is(of_row(y)),
                {style.face, style.colour, Align::right});
}

}  // namespace warploom::ui
