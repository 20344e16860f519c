#include "app/ui/panels/dialogs.h"

#include <algorithm>
#include <ranges>

#include "app/ui/views/view.h"

namespace warploom::ui {

void end_dialog(bool closes) {
  if (closes || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_help(Canvas& canvas) {
  constexpr auto kKeys = std::to_array<std::pair<MessageId, MessageId>>({
      {"keys.sideways"_id, "keys.sideways_do"_id},
      {"keys.up"_id, "keys.up_does"_id},
      {"keys.home"_id, "keys.home_does"_id},
      {"keys.page"_id, "keys.page_does"_id},
      {"keys.digits"_id, "keys.digits_do"_id},
      {"keys.tab"_id, "keys.tab_does"_id},
      {"keys.wheel"_id, "keys.wheel_does"_id},
      {"keys.f1"_id, "keys.f1_does"_id},
      {"keys.debug"_id, "keys.debug_does"_id},
      {"keys.hide"_id, "keys.hide_does"_id},
      {"keys.zoom"_id, "keys.zoom_does"_id},
      {"keys.open"_id, "keys.open_does"_id},
      {"keys.paste"_id, "menu.paste"_id},
      {"keys.save"_id, "keys.save_does"_id},
  });
  const std::optional<Rect> inside = Canvas::begin_dialog("help", em(44), em(1.6F) * kKeys.size() + em(4.5F));
  if (!inside) return;
  Rect area = *inside;
  for (const auto& [keys, meaning] : kKeys) {
    Rect row = area.cut_top(em(1.6F));
    canvas.text(row.cut_left(em(10.5F)), keys, {Face::bold});
    canvas.text(row, meaning);
  }
  Rect buttons = area.cut_bottom(em(1.9F));
  end_dialog(canvas.button_at(Align::right, buttons, "keys.done"_id));
}

std::optional<std::function<void()>> draw_question(Canvas& canvas, const Question& question) {
  ImGui::OpenPopup("question");
  const std::optional<Rect> inside =
      Canvas::begin_dialog("question", em(30), canvas.height_of(question.text, em(28)) + em(5));
  if (!inside) return std::nullopt;
  Rect area = *inside;
  Rect buttons = area.cut_bottom(em(1.9F));
  canvas.paragraph(area, question.text);
  const auto button = [&](MessageId label, bool is_safest) {
    return canvas.button_at(Align::right, buttons, label, is_safest ? canvas.theme.accent : 0);
  };
  std::optional<std::function<void()>> then;
  if (button("dialog.cancel"_id, std::ranges::none_of(question.answers, &Question::Answer::is_safest)) ||
      ImGui::IsKeyPressed(ImGuiKey_Escape))
    then.emplace();
  for (const Question::Answer& answer : std::views::reverse(question.answers)) {
    if (button(answer.label, answer.is_safest)) then = answer.then;
  }
  end_dialog(then.has_value());
  return then;
}

}  // namespace warploom::ui
