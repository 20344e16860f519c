// A lesson's words, its question, and the buttons that lead through it.
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

// The words are true only at the step's own settings.
std::pair<Text, Colour> words_of(const View& view, const app::Guide& guide) {
  const app::Outcome& outcome = view.session.outcome();
  if (!outcome.is_at_step) return {"guide.left_step"_id, view.theme.dim};
  if (guide.is_asking()) return {"guide.predict_first"_id, view.theme.dim};
  return {view.lesson_text(outcome.step->words), 0};
}

void draw_title(const View& view, const app::Guide& guide, Rect area) {
  const app::Outcome& outcome = view.session.outcome();
  const Text title("guide.step"_id, {{"step", guide.place().first + 1}, {"steps", guide.place().second}});
  view.canvas.text(area.cut_left(view.canvas.width_of(title, Face::bold), em()), title, {Face::bold});
  if (!outcome.is_at_step || !guide.choice() || !outcome.step->prediction->right) return;
  const bool is_right = guide.choice() == outcome.step->prediction->right;
  const Text text = is_right ? "guide.right"_id : "guide.wrong"_id;
  view.canvas.text(area, text, {Face::bold, is_right ? view.theme.green : view.theme.orange, Align::right});
  view.canvas.name(view.canvas.say(text), area);
}

void draw_buttons(const View& view, app::Guide& guide, Rect area) {
  Canvas& canvas = view.canvas;
  if (canvas.button_at(Align::left, area, "guide.back"_id, 0, guide.can_go(-1))) guide.go(-1);
  if (canvas.button_at(Align::left, area,
                       guide.is_asking() ? "guide.reveal"_id
                       : guide.can_go(1) ? "guide.next"_id
                                         : "guide.next_lesson"_id,
                       view.theme.accent, guide.can_go(1) || guide.has_next_lesson()))
    guide.go(1);
  if (!view.session.outcome().is_at_step && canvas.button_at(Align::left, area, "guide.return"_id))
    view.session.go_to_step(view.session.step());
}

}  // namespace

void lesson_panel(const View& view, app::Guide& guide, Rect& area) {
  if (view.session.outcome().step == nullptr) return;
  const auto [text, colour] = words_of(view, guide);
  const Face face = view.canvas.height_of(text, area.w) > area.h * 0.42F ? Face::small : Face::body;
  const float height = view.canvas.height_of(text, area.w, face) + 1;
  Rect room = area.cut_bottom(height + em(4.5F), em(0.3F));
  Canvas::line(room.min(), {room.right(), room.y}, view.theme.control);
  draw_title(view, guide, room.cut_top(em(2)));
  view.canvas.paragraph(room.cut_top(height, em(0.4F)), text, {face, colour});
  draw_buttons(view, guide, room.cut_top(em(1.9F)));
}

void lesson_banner(const View& view, app::Guide& guide, Rect& area) {
  if (view.session.outcome().step == nullptr) return;
  const auto [text, colour] = words_of(view, guide);
  Rect room =
      area.cut_top(std::max(view.canvas.height_of(text, area.w - em(17.4F), Face::large) + em(1.1F), em(4.6F)), gap());
  Canvas::fill(room, view.theme.panel, em(0.4F));
  room = room.inset(em(0.7F), em(0.5F));
  Rect right = room.cut_right(em(15), em());
  view.canvas.paragraph(room, text, {Face::large, colour});
  draw_title(view, guide, right.cut_top(em(1.5F), em(0.2F)));
  draw_buttons(view, guide, right.cut_top(em(1.9F)));
}

void veil(const View& view, app::Guide& guide, const Rect& area) {
  Canvas& canvas = view.canvas;
  Canvas::fill(area, view.theme.panel, em(0.4F));
  canvas.name("veil", area);
  if (!guide.is_asking()) return view.message(area, "guide.expect"_id);
  const app::Prediction& prediction = *view.session.outcome().step->prediction;
  const Text question = view.lesson_text(prediction.question);
  Rect room = area.inset(std::max((area.w - em(36)) / 2, em()), em());
  const float height = canvas.height_of(question, room.w, Face::heading) + 1;
  room.cut_top(std::max((room.h - height - em(2.9F) * float(prediction.choices.size() + 2)) / 2, 0.0F));
  canvas.text(room.cut_top(em(1.8F)), "guide.predict"_id, {Face::bold, view.theme.blue});
  canvas.paragraph(room.cut_top(height, em()), question, {Face::heading});
  for (size_t i = 0; i < prediction.choices.size(); ++i) {
    const Rect place = room.cut_top(em(2.4F), em(0.5F));
    canvas.name(fmt::format("choice {}", i), place);
    if (canvas.button(place, view.lesson_text(prediction.choices[i]))) guide.answer(i);
  }
  if (prediction.choices.empty() && canvas.button(room.cut_top(em(2.4F)), "guide.show_answer"_id, view.theme.accent))
    guide.answer(std::nullopt);
}

}  // namespace warploom::ui
