// What can be pointed at: maps of cells, buttons and lists.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "app/ui/kit/canvas.h"

namespace warploom::ui {

bool Canvas::hovered(const Rect& area) {
  return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
         ImGui::IsMouseHoveringRect(area.min(), area.max());
}

bool Canvas::clicked(const Rect& area) {
  const ImGuiIO& io = ImGui::GetIO();
  return hovered(area) && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         io.MouseDragMaxDistanceSqr[0] < em(0.4F) * em(0.4F);
}

void Canvas::tooltip(const Text& text) const {
  if (text.empty() || !ImGui::BeginTooltip()) return;
  const float width = std::min(width_of(text) + 1, em(32));
  const Rect area{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y, width, height_of(text, width)};
  ImGui::Dummy({area.w, area.h});
  paragraph(area, text);
  ImGui::EndTooltip();
}

std::optional<Cell> Canvas::cells(const Rect& area, int64_t columns, int64_t rows, const CellColour& colour_of) {
  if (columns < 1 || rows < 1 || area.w < 1 || area.h < 1) return std::nullopt;
  const auto samples = [](int64_t count, float pixels) {
    return count <= int64_t(pixels) / 2 + 1 ? count : int64_t(pixels) / 2 + 1;
  };
  const int64_t across = samples(columns, area.w);
  const int64_t down = samples(rows, area.h);
  const std::span<Colour> colours = painter_.add(area, int(across), int(down));
  for (int64_t y = 0; y < down; ++y) {
    for (int64_t x = 0; x < across; ++x) colours[y * across + x] = colour_of(x * columns / across, y * rows / down);
  }
  if (!hovered(area)) return std::nullopt;
  const ImVec2 mouse = ImGui::GetMousePos();
  return Cell{std::min(int64_t((mouse.x - area.x) / area.w * double(columns)), columns - 1),
              std::min(int64_t((mouse.y - area.y) / area.h * double(rows)), rows - 1)};
}

std::optional<Cell> Canvas::zoomable_cells(const char* id, Rect area, int64_t columns, int64_t rows,
                                           const CellColour& colour_of, std::optional<Cell> selected) {
  if (columns < 1 || rows < 1 || area.w < 1 || area.h < 1) return std::nullopt;
  ImGui::PushID(id);
  const auto kept = [](const char* key) { return ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(key)); };
  for (const char* key : {"zoom", "left", "top"}) kept(key);  // adding one moves the others
  float& zoom = *kept("zoom");
  float& left = *kept("left");  // as shares of the whole
  float& top = *kept("top");
  ImGui::PopID();

  const float fitting = std::min({area.w / float(columns), area.h / float(rows), em(2.2F)});
  const ImGuiIO& io = ImGui::GetIO();
  const float before = fitting * std::exp2(zoom);
  zoom = std::clamp(zoom + (hovered(area) ? io.MouseWheel / 2 : 0), 0.0F, std::log2(em(2.2F) / fitting));
  const float pitch = fitting * std::exp2(zoom);
  const bool drags = hovered(area) && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
  const auto window_on = [&](float& start, int64_t count, float& length, float mouse, float moved) {
    const int64_t shown = std::clamp<int64_t>(int64_t(length / pitch + 0.01F), 1, count);
    if (hovered(area)) start += (mouse / before - mouse / pitch - (drags ? moved / pitch : 0)) / float(count);
    start = std::clamp(start, 0.0F, 1 - float(shown) / float(count));
    length = std::max(float(shown) * pitch, 2.0F);
    return std::pair(std::min<int64_t>(std::llround(double(start) * double(count)), count - shown), shown);
  };
  Rect map = area;
  const auto [first_column, across] = window_on(left, columns, map.w, io.MousePos.x - area.x, io.MouseDelta.x);
  const auto [first_row, down] = window_on(top, rows, map.h, io.MousePos.y - area.y, io.MouseDelta.y);
  name(id, map);
  const auto cell =
      cells(map, across, down, [&](int64_t x, int64_t y) { return colour_of(first_column + x, first_row + y); });
  if (selected) {
    const Rect place = map.column(float(selected->column - first_column), float(across))
                           .row(float(selected->row - first_row), float(down));
    if (map.contains(place.centre())) mark_selected(Rect{place.x - 1, place.y - 1, place.w, place.h}.inset(-1.5F));
  }
  return cell ? std::optional(Cell{first_column + cell->column, first_row + cell->row}) : std::nullopt;
}

bool Canvas::button(const Rect& area, const Text& label, Colour colour, bool enabled) {
  const Colour ground = colour != 0 ? colour : theme.control;
  fill(area, enabled && hovered(area) ? mix(ground, theme.text, 0.12F) : ground, em(0.35F));
  text(area.inset(em(0.3F), 0), label,
       {Face::body, enabled ? theme.text : mix(theme.dim, ground, 0.5F), Align::centre});
  name(say(label), area);
  return enabled && clicked(area);
}

bool Canvas::button_at(Align end, Rect& area, const Text& label, Colour colour, bool enabled) {
  const float width = width_of(label) + em(1.3F);
  return button(end == Align::left ? area.cut_left(width, em(0.4F)) : area.cut_right(width, em(0.4F)), label, colour,
                enabled);
}

bool Canvas::icon_button(const Rect& area, const Text& meaning, Icon icon, Colour colour) {
  const bool is_pressed = button(area, {}, colour);
  Canvas::icon(area, icon, colour == theme.panel ? theme.dim : theme.text);
  name(say(meaning), area);
  if (hovered(area)) tooltip(meaning);
  return is_pressed;
}

bool Canvas::tabs(Rect& area, const std::vector<Text>& labels, size_t& chosen) {
  const size_t before = chosen;
  float spare = area.w;
  for (const Text& label : labels) spare -= width_of(label, Face::bold) + em(0.4F);
  const float between = std::clamp(spare / float(labels.size()), 0.0F, em(0.6F));
  for (size_t i = 0; i < labels.size(); ++i) {
    Rect tab = area.cut_left(width_of(labels[i], Face::bold) + em(0.4F), between);
    name(say(labels[i]), tab);
    if (clicked(tab)) chosen = i;
    text(tab, labels[i],
         {i == chosen ? Face::bold : Face::body, i == chosen || hovered(tab) ? theme.text : theme.dim, Align::centre});
    if (i == chosen) fill(tab.cut_bottom(em(0.12F)), theme.blue);
  }
  return chosen != before;
}

bool Canvas::field(const Rect& area, const std::string& id, std::string& text) {
  name(id, area);
  push_font(Face::small_mono);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.4F), (area.h - ImGui::GetFontSize()) / 2});
  ImGui::SetCursorScreenPos(area.min());
  ImGui::SetNextItemWidth(std::max(area.w, 1.0F));
  ImGui::PushID(id.c_str());
  const bool is_changed = ImGui::InputText("##field", &text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopID();
  ImGui::PopStyleVar();
  ImGui::PopFont();
  return is_changed;
}

bool Canvas::entry(const Rect& area, const std::string& id, const Text& hint, std::string& text) {
  field(area, id, text);
  const bool is_entered =
      ImGui::IsItemDeactivated() && (ImGui::IsKeyDown(ImGuiKey_Enter) || ImGui::IsKeyDown(ImGuiKey_KeypadEnter));
  if (text.empty()) this->text(area.inset(em(0.4F), 0), hint, {Face::small, theme.dim});
  return is_entered && text.find_first_not_of(' ') != std::string::npos;
}

void Canvas::drop_down(const Rect& area, const std::string& id, const Text& label, const std::function<void()>& items) {
  // Pressing the button of an open popup closes it, and letting go must not open it again.
  bool& was_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(id.c_str()));
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) was_open = ImGui::IsPopupOpen(id.c_str());
  if (button(area, {}) && !was_open) ImGui::OpenPopup(id.c_str());
  Rect inside = area;
  icon(inside.cut_right(label.empty() ? area.w : em(1.5F)), Icon::down, theme.dim);
  text({inside.x + em(0.6F), inside.y, inside.w - em(0.6F), inside.h}, label);
  name(id, area);
  if (!ImGui::IsPopupOpen(id.c_str())) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool opens_up = area.y > screen.y * 0.6F;
  const bool opens_left = area.x > screen.x * 0.7F;
  ImGui::SetNextWindowPos({opens_left ? area.right() : area.x, opens_up ? area.y - 4 : area.bottom() + 4},
                          ImGuiCond_Always, {float(opens_left), float(opens_up)});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {screen.x, (opens_up ? area.y : screen.y - area.bottom()) - em()});
  if (!ImGui::BeginPopup(id.c_str())) return;
  items();
  ImGui::EndPopup();
}

bool Canvas::menu_item(const Text& label, bool is_chosen) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  Rect row{start.x, start.y, std::clamp(width_of(label) + em(2), em(6), em(40)), em(1.4F)};
  ImGui::PushID(int(ImGui::GetCursorPosY()));
  const bool is_pressed =
      ImGui::Selectable("##item", false, ImGuiSelectableFlags(ImGuiSelectableFlags_SpanAvailWidth), {row.w, row.h});
  ImGui::PopID();
  name(say(label), row);
  const Rect margin = row.cut_left(em(1.3F));
  if (is_chosen) icon(margin, Icon::tick, theme.green);
  text(row, label);
  return is_pressed;
}

std::optional<Rect> Canvas::begin_dialog(const char* id, float width, float height) {
  if (!ImGui::IsPopupOpen(id)) return std::nullopt;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  width = std::min(width, screen.x - em());
  height = std::min(height, screen.y - em());
  const Rect area{(screen.x - width) / 2, (screen.y - height) / 2, width, height};
  ImGui::SetNextWindowPos(area.min());
  ImGui::SetNextWindowSize({width, height});
  if (!ImGui::BeginPopupModal(id, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
    return std::nullopt;
  return area.inset(em(0.9F));
}

void Canvas::list(const char* id, const Rect& area, size_t rows, float row_height, std::optional<size_t> keep_in_sight,
                  const std::function<void(size_t, const Rect&)>& draw) {
  if (area.w < 1 || area.h < 1) return;
  ImGui::SetCursorScreenPos(area.min());
  if (ImGui::BeginChild(id, {area.w, area.h}, ImGuiChildFlags_None, ImGuiWindowFlags_NoNav)) {
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({1, std::floor(float(rows) * row_height)});
    // The mark also changes with the list's size, since scrolling can go only as far as the last frame's rows did.
    int& last_mark = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("mark"), -1);
    const int mark = int(keep_in_sight.value_or(0) * 31 + size_t(ImGui::GetScrollMaxY()));
    const float top = float(keep_in_sight.value_or(0)) * row_height;
    if (keep_in_sight && std::exchange(last_mark, mark) != mark &&
        (top < ImGui::GetScrollY() || top + row_height > ImGui::GetScrollY() + area.h)) {
      ImGui::SetScrollY(std::floor((top - area.h / 2) / row_height + 1) * row_height);
    }
    for (auto row = size_t(ImGui::GetScrollY() / row_height);
         row < rows && float(row) * row_height < ImGui::GetScrollY() + area.h; ++row) {
      draw(row, {origin.x, origin.y + float(row) * row_height, width, row_height});
    }
  }
  ImGui::EndChild();
}

}  // namespace warploom::ui
