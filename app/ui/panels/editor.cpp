#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/ui/panels/panels.h"

namespace warploom::ui {

void editor_panel(Canvas& canvas, app::Session& session, const Rect& area) {
  const std::map<std::string, std::string> files = session.editable_files();
  if (files.empty()) return;
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const auto& file : files) names.push_back(file.first);
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  size_t chosen = std::min<size_t>(storage.GetInt(ImGui::GetID("file")), names.size() - 1);

  Rect room = area;
  Rect bottom = room.cut_bottom(em(1.9F), em(0.4F));
  if (canvas.button(bottom.cut_right(em(4.5F), em(0.4F)), "Save", session.edits().empty() ? 0 : canvas.theme.accent,
                    !session.edits().empty()))
    session.save();
  if (canvas.button(bottom, names[chosen] + (session.edits().contains(names[chosen]) ? " (changed)" : "")))
    ImGui::OpenPopup("files");
  Canvas::icon(Rect(bottom).cut_right(em(1.6F)), Icon::down, canvas.theme.dim);
  if (ImGui::BeginPopup("files")) {
    for (size_t i = 0; i < names.size(); ++i) chosen = canvas.menu_item(names[i], i == chosen) ? i : chosen;
    ImGui::EndPopup();
  }
  storage.SetInt(ImGui::GetID("file"), int(chosen));

  std::string text = files.at(names[chosen]);
  canvas.name("editor", room);
  canvas.push_font(Face::mono);
  ImGui::SetCursorScreenPos(room.min());
  ImGui::PushID(int(chosen));
  if (ImGui::InputTextMultiline("##text", &text, {room.w, room.h}, ImGuiInputTextFlags_AllowTabInput))
    session.edit(names[chosen], text);
  ImGui::PopID();
  ImGui::PopFont();
}

}  // namespace warploom::ui
