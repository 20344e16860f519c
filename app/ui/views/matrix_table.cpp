#include "app/ui/views/matrix_table.h"

#include <algorithm>

#include "app/ui/kit/cell_map.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostNoted = 20'000;  // more than a small map has pixels

// A volume's layers lie one below another, so a row has several indices.
std::string label_of_row(std::span<const int64_t> extents, int64_t row) {
  std::string label;
  for (size_t axis = extents.size() - 1; axis-- > 0; row /= extents[axis])
    label.insert(0, fmt::format("[{}]", row % extents[axis]));
  return label;
}

void draw_whole(const View& view, const CellWindow& whole, const MatrixTable& table) {
  if (whole.columns == 0) return;
  CellMap map(view.canvas, whole, [&](int64_t x, int64_t y) {
    return y * whole.columns + x < table.count ? table.colour_of(y * whole.columns + x) : 0;
  });
  for (size_t i = 0; i < table.noted.size(); i += table.noted.size() / kMostNoted + 1) {
    const auto element = int64_t(table.noted[i]);
    map.paint({element % whole.columns, element / whole.columns}, 1, table.colour_of(element));
  }
}

}  // namespace

void draw_matrix_table(const View& view, Rect area, const MatrixTable& table) {
  const int64_t columns = table.extents.back();
  const int64_t rows = divide_up(table.count, columns);
  const float labels = view.canvas.width_of(as_is(label_of_row(table.extents, rows - 1)), Face::small_mono) + em(0.4F);
  const auto columns_in = [&](float width) {
    return std::clamp<int64_t>(int64_t((width - labels) / em(3.2F)), 1, columns);
  };
  const int64_t down = std::clamp<int64_t>(int64_t((area.h - em(1.1F) + 1) / em(1.3F)), 1, rows);
  CellWindow whole;
  if (columns_in(area.w) < columns || down < rows) {
    whole = fit_cells(Rect(area).cut_left(area.w * 0.35F).inset(2), columns, rows);
    area.cut_left(whole.area.w + em(0.7F));
  }
  const int64_t across = columns_in(area.w);

  ImGuiStorage& storage = *ImGui::GetStateStorage();
  Cell first{storage.GetInt(ImGui::GetID("column")), storage.GetInt(ImGui::GetID("row"))};
  const auto centre_on = [&](const Cell& cell) { first = {cell.column - across / 2, cell.row - down / 2}; };
  draw_whole(view, whole, table);
  if (const std::optional<Cell> cell = whole.hovered(); cell && ImGui::IsMouseDown(ImGuiMouseButton_Left))
    centre_on(*cell);
  const auto mark = int(table.focus.value_or(0) % INT32_MAX);
  if (std::exchange(*storage.GetIntRef(ImGui::GetID("focus"), -1), mark) != mark) {
    const Cell focus{int64_t(table.focus.value_or(0)) % columns, int64_t(table.focus.value_or(0)) / columns};
    if (!CellWindow{{}, first, across, down}.shows(focus)) centre_on(focus);
  }
  if (Canvas::hovered(area))
    first = {first.column - int(ImGui::GetIO().MouseWheelH), first.row - int(ImGui::GetIO().MouseWheel)};
  first = {std::clamp<int64_t>(first.column, 0, columns - across), std::clamp<int64_t>(first.row, 0, rows - down)};
  storage.SetInt(ImGui::GetID("column"), int(first.column));
  storage.SetInt(ImGui::GetID("row"), int(first.row));
  if (whole.columns > 0) Canvas::outline(whole.place_of(first, across, down).inset(-1), view.theme.text);

  const Style dim{Face::small_mono, view.theme.dim, Align::right};
  area.w = std::min(area.w, labels + float(across) * em(6));
  Rect top = area.cut_top(em(1.1F));
  top.cut_left(labels);
  for (int64_t x = 0; x < across; ++x)
    view.canvas.text(top.column(float(x), float(across), 2), as_is(fmt::format("[{}]", first.column + x)), dim);
  for (int64_t y = first.row; y < first.row + down; ++y) {
    Rect row = area.cut_top(em(1.3F));
    view.canvas.text(row.cut_left(labels - em(0.3F), em(0.3F)), as_is(label_of_row(table.extents, y)), dim);
    for (int64_t x = 0; x < across && y * columns + first.column + x < table.count; ++x)
      table.draw_cell(y * columns + first.column + x, row.column(float(x), float(across), 2).inset(0, 1));
  }
}

}  // namespace warploom::ui
