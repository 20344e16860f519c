#include "app/ui/panels/file_dialog.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "sim/core/text.h"

namespace warploom::ui {

void FileDialog::show(const os::Path& folder, const std::string& suggested_name, Take take) {
  take_ = std::move(take);
  is_saving_ = !suggested_name.empty();
  opens_now_ = true;
  name_ = suggested_name;
  enter(folder);
}

void FileDialog::enter(const os::Path& folder) {
  std::error_code ignored;
  folder_ = weakly_canonical(absolute(folder.empty() ? "." : folder / ".", ignored), ignored);
  entries_ = {"../"};
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename().string();
    const std::string type = lower_case(entry.path().extension().string());
    if (name.starts_with('.')) continue;
    if (entry.is_directory(ignored)) entries_.push_back(name + "/");
    if (!entry.is_directory(ignored) &&
        (is_saving_ || type == ".toml" || type == ".cu" || type == ".ptx" || type == ".wlt" || type == ".playlist"))
      entries_.push_back(name);
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
}

void FileDialog::draw(Canvas& canvas) {
  const auto em = Canvas::em;
  const bool is_new = std::exchange(opens_now_, false);
  if (is_new) ImGui::OpenPopup("file");
  const std::optional<Rect> inside = Canvas::begin_dialog("file", em(36), em(27));
  if (!inside) return;
  Rect area = *inside;
  canvas.text(area.cut_top(em(1.8F)),
              {is_saving_ ? "dialog.save_in"_id : "dialog.open_from"_id, {{"folder", folder_.string()}}}, {Face::bold});
  Rect bottom = area.cut_bottom(em(1.8F), em(0.5F));
  std::error_code ignored;
  const bool is_there = is_regular_file(folder_ / name_, ignored);
  bool is_done = canvas.button(bottom.cut_right(em(5.5F), em(0.4F)),
                               !is_saving_ ? "dialog.open"_id
                               : is_there  ? "dialog.replace"_id
                                           : "dialog.save_here"_id,
                               canvas.theme.accent, !name_.empty());
  if (canvas.button(bottom.cut_right(em(5), em(0.4F)), "dialog.cancel"_id) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::SetCursorScreenPos(bottom.min());
  ImGui::SetNextItemWidth(bottom.w);
  if (is_new) ImGui::SetKeyboardFocusHere();
  is_done |=
      ImGui::InputText("##name", &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll) &&
      !(is_saving_ && is_regular_file(folder_ / name_, ignored));

  std::string clicked;
  Canvas::list("entries", area, entries_.size(), em(1.5F), std::nullopt, [&](size_t index, const Rect& row) {
    if (entries_[index] == name_ || Canvas::hovered(row)) Canvas::fill(row, canvas.theme.highlight, 3);
    canvas.text(row.inset(em(0.4F), 0), as_is(entries_[index]));
    canvas.name(entries_[index], row);
    if (Canvas::clicked(row)) clicked = entries_[index];
  });
  is_done |= !is_saving_ && !clicked.empty() && clicked == name_;
  if (!clicked.empty()) clicked.ends_with('/') ? enter(folder_ / clicked) : void(name_ = clicked);
  if (is_done && is_directory(folder_ / name_, ignored)) {
    enter(folder_ / std::exchange(name_, ""));
  } else if (is_done) {
    ImGui::CloseCurrentPopup();
    take_(folder_ / name_);
  }
  ImGui::EndPopup();
}

}  // namespace warploom::ui
