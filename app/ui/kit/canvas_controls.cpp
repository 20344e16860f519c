// What can be pointed at: maps of cells, buttons and lists.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "app/ui/kit/canvas.h"
#include "app/ui/kit/cell_map.h"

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
  if (area.w < 1 || area.h < 1) return std::nullopt;
  const CellWindow window{area, {0, 0}, std::max<int64_t>(columns, 0), std::max<int64_t>(rows, 0)};
  const CellMap map(*this, window, colour_of);
  return window.hovered();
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

float Canvas::width_of_tabs(const std::vector<Text>& labels) const {
  float width = 0;
  for (const Text& label : labels) width += width_of(label, Face::bold) + em();
  return width;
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
