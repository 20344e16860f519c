// ImGui's text box does the editing and the undoing. Its own text is invisible, and is drawn again here in colour.
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/ui/panels/panels.h"
#include "app/ui/panels/syntax.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

// All that is wrong with each line of one file.
std::map<int, Message> errors_in(const std::vector<Remark>& remarks, const os::Path& file) {
  std::map<int, Message> errors;
  for (const Remark& remark : remarks) {
    if (os::Path(remark.file).filename() == file.filename())
      errors[remark.line] = joined("text.lines"_id, std::array{errors[remark.line], remark.message});
  }
  return errors;
}

void draw_lines(const Frame& frame, const Rect& gutter, const Rect& box, const std::string& file,
                const std::string& text) {
  const ImGuiWindow& child = *ImGui::GetCurrentWindow()->DC.ChildWindows.back();
  const ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID("##text"));
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float left = box.x + padding.x - (state != nullptr && ImGui::IsItemActive() ? state->Scroll.x : 0);
  const float height = ImGui::GetFontSize();
  const bool is_hovered =
      ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  const std::map<int, Message> errors = errors_in(frame.session.remarks(), file);
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::vector<bool>& left_out = lines_left_out(frame, file, text);
  ImGui::PushClipRect(gutter.min(), box.max(), true);
  child.DrawList->PushClipRect(child.InnerRect.Min, child.InnerRect.Max);
  for (auto index = size_t(std::max(child.Scroll.y / height - 1, 0.0F)); index < lines.size(); ++index) {
    const Rect row{gutter.x, box.y + padding.y - child.Scroll.y + float(index) * height, gutter.w + box.w, height};
    if (row.y > box.bottom()) break;
    const auto error = errors.find(int(index) + 1);
    if (error != errors.end()) {
      child.DrawList->AddRectFilled(row.min(), row.max(), (frame.theme.red & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 60));
      frame.canvas.name(fmt::format("error on line {}", error->first), row);
      if (is_hovered && ImGui::IsMouseHoveringRect(row.min(), row.max())) frame.canvas.tooltip(error->second);
    }
    frame.canvas.text({gutter.x, row.y, gutter.w - 3, height}, as_is(std::to_string(index + 1)),
                      {Face::small_mono, error != errors.end() ? frame.theme.red : frame.theme.dim, Align::right});
    const bool is_left_out = index < left_out.size() && left_out[index];
    const auto width_of = [&](std::string_view part) {
      return ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, part.begin(), part.end()).x;
    };
    float x = left;
    for (const auto& [part, colour] : coloured(lines[index], frame.theme)) {
      child.DrawList->AddText({x, row.y}, is_left_out ? frame.theme.neutral : colour, part.begin(), part.end());
      x += width_of(part);
    }
    if (!is_left_out || trimmed(lines[index]).empty()) continue;
    const float indent = width_of(lines[index].substr(0, lines[index].find_first_not_of(" \t")));
    child.DrawList->AddLine({left + indent, row.centre().y}, {x, row.centre().y}, frame.theme.dim);
    frame.canvas.name(fmt::format("line {} left out", index + 1), row);
  }
  child.DrawList->PopClipRect();
  ImGui::PopClipRect();
}

}  // namespace

bool editor_panel(const Frame& frame, const Rect& area) {
  Canvas& canvas = frame.canvas;
  const std::map<std::string, std::string>& files = frame.session.editable_files();
  if (files.empty()) {
    frame.message(area, "editor.nothing"_id);
    return false;
  }
  const app::Document& document = frame.session.document();
  std::string& file = frame.choices.edited_file;
  if (!files.contains(file)) {
    const app::Explorer* explorer = frame.session.explorer();
    file = explorer != nullptr ? explorer->run().scenario->main.at(explorer->run().settings).source : "";
  }
  if (!files.contains(file)) file = files.begin()->first;

  Rect room = area;
  Rect bottom = room.cut_bottom(em(1.9F), em(0.4F));
  const bool has_changes = !document.edits.empty();
  const bool is_saved = !document.is_pasted && canvas.button_at(Align::right, bottom, "editor.save"_id,
                                                                has_changes ? frame.theme.accent : 0, has_changes);
  canvas.drop_down(bottom, "files", as_is(file + (document.edits.contains(file) ? " *" : "")), [&] {
    for (const auto& [name, text] : files) file = canvas.menu_item(as_is(name), name == file) ? name : file;
  });

  std::string text = files.at(file);
  const Rect gutter = room.cut_left(em(std::ranges::count(text, '\n') > 98 ? 2.3F : 1.4F));
  canvas.name("editor", room);
  canvas.push_font(Face::mono);
  ImGui::SetCursorScreenPos(room.min());
  ImGui::PushID(file.c_str());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), em(0.3F)});
  ImGui::PushStyleColor(ImGuiCol_FrameBg, frame.theme.background);
  ImGui::PushStyleColor(ImGuiCol_Text, 0);
  const bool is_changed =
      ImGui::InputTextMultiline("##text", &text, {room.w, room.h}, ImGuiInputTextFlags_AllowTabInput);
  ImGui::PopStyleColor(2);
  if (!ImGui::GetCurrentWindow()->DC.ChildWindows.empty()) draw_lines(frame, gutter, room, file, text);
  ImGui::PopStyleVar();
  ImGui::PopID();
  ImGui::PopFont();
  if (is_changed) frame.session.edit(file, text);
  return is_saved;
}

}  // namespace warploom::ui
