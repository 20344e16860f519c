#include "app/ui/panels/dialogs.h"

#include <algorithm>
#include <ranges>

#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

void end_dialog(bool closes) {
  if (closes || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace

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

std::optional<os::Path> draw_gallery(Canvas& canvas, const std::vector<app::ListedLesson>& lessons,
                                     const os::Path& current, app::Language language) {
  const std::optional<Rect> inside = Canvas::begin_dialog("gallery", em(88), em(44));
  if (!inside) return std::nullopt;
  Rect area = *inside;
  Rect top = area.cut_top(em(1.9F), em(0.6F));
  const bool is_closed = canvas.button_at(Align::right, top, "window.close"_id);
  canvas.text(top, "menu.lessons"_id, {Face::heading});
  const auto across = size_t(std::max(area.w / em(20), 1.0F));
  std::optional<os::Path> chosen;
  Canvas::list(
      "lessons", area, divide_up(lessons.size(), across), em(7.8F), std::nullopt, [&](size_t number, const Rect& row) {
        for (size_t i = number * across; i < std::min((number + 1) * across, lessons.size()); ++i) {
          const Rect whole = row.column(float(i % across), float(across)).inset(em(0.25F));
          if (canvas.button(whole, {}, lessons[i].path == current ? canvas.theme.highlight : canvas.theme.background))
            chosen = lessons[i].path;
          canvas.name(fmt::format("lesson {}", lessons[i].number), whole);
          Rect card = whole.inset(em(0.7F), em(0.6F));
          canvas.text(card.cut_left(em(1.9F)).cut_top(em(1.2F)), as_is(std::to_string(lessons[i].number)),
                      {Face::heading, canvas.theme.blue});
          const Text title = as_is(lessons[i].title.in(language));
          canvas.paragraph(card.cut_top(canvas.height_of(title, card.w, Face::bold) + 1, em(0.2F)), title,
                           {Face::bold});
          canvas.paragraph(card,
                           lessons[i].problem.empty() ? as_is(lessons[i].summary.in(language)) : lessons[i].problem,
                           {Face::small, canvas.theme.dim});
        }
      });
  end_dialog(is_closed || chosen);
  return chosen;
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
