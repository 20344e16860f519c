// A lesson's words, and the buttons that lead through it.
#include "app/ui/kit/prose.h"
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

void draw_buttons(const View& view, app::Guide& guide, Rect& area) {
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
  const std::string words = view.canvas.say(text);
  const bool is_long = Prose(view.canvas, words, area.w).height() > area.h * 0.42F;
  const Prose prose(view.canvas, words, area.w, is_long ? Face::small : Face::body);
  Rect room = area.cut_bottom(prose.height() + em(4.5F), em(0.3F));
  Canvas::line(room.min(), {room.right(), room.y}, view.theme.control);
  draw_title(view, guide, room.cut_top(em(2)));
  prose.draw(room.cut_top(prose.height(), em(0.4F)), colour);
  Rect buttons = room.cut_top(em(1.9F));
  draw_buttons(view, guide, buttons);
  const app::Exercise* exercise = view.session.outcome().is_at_step ? guide.exercise_to_offer() : nullptr;
  if (exercise != nullptr && view.canvas.button_at(Align::left, buttons, "guide.exercise"_id)) guide.ask_for(*exercise);
}

void lesson_banner(const View& view, app::Guide& guide, Rect& area) {
  if (view.session.outcome().step == nullptr) return;
  const auto [text, colour] = words_of(view, guide);
  const Prose prose(view.canvas, view.canvas.say(text), area.w - em(17.4F), Face::large);
  Rect room = area.cut_top(std::max(prose.height() + em(1.1F), em(4.6F)), gap());
  Canvas::fill(room, view.theme.panel, em(0.4F));
  room = room.inset(em(0.7F), em(0.5F));
  Rect right = room.cut_right(em(15), em());
  prose.draw(room, colour);
  draw_title(view, guide, right.cut_top(em(1.5F), em(0.2F)));
  right.h = em(1.9F);
  draw_buttons(view, guide, right);
}

}  // namespace warploom::ui
