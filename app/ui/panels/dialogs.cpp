#include "app/ui/panels/dialogs.h"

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

std::optional<bool> draw_question(Canvas& canvas, const Text& text, const Text& answer) {
  ImGui::OpenPopup("question");
  const std::optional<Rect> inside = Canvas::begin_dialog("question", em(30), canvas.height_of(text, em(28)) + em(5));
  if (!inside) return std::nullopt;
  Rect area = *inside;
  Rect buttons = area.cut_bottom(em(1.9F));
  canvas.paragraph(area, text);
  const bool is_refused = canvas.button_at(Align::right, buttons, "dialog.cancel"_id, canvas.theme.accent) ||
                          ImGui::IsKeyPressed(ImGuiKey_Escape);
  const bool is_agreed = canvas.button_at(Align::right, buttons, answer);
  end_dialog(is_agreed || is_refused);
  return is_agreed || is_refused ? std::optional(is_agreed) : std::nullopt;
}

}  // namespace warploom::ui
