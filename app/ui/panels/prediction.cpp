// A step's question: in place of the pictures while it is asked, and above them once it is answered.
#include <algorithm>

#include "app/ui/kit/prose.h"
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

Prose prose_of(const View& view, const app::Words& words, float width, Face face = Face::body) {
  return {view.canvas, view.canvas.say(view.lesson_text(words)), width, face};
}

float letter_room() { return em(1.7F); }

void draw_choice(const View& view, size_t index, const Prose& words, Rect area, Colour colour) {
  view.canvas.text(area.cut_left(letter_room()), as_is(app::letter_of_choice(index)),
                   {Face::bold, view.theme.dim, Align::centre});
  words.draw(area.inset(0, std::max((area.h - words.height()) / 2, 0.0F)), colour);
}

// The right one has a tick, and a wrong one that was chosen has a frame.
void draw_marked_choice(const View& view, const app::Guide& guide, size_t index, const Prose& words, Rect area) {
  const Theme& theme = view.theme;
  const bool is_right = view.session.outcome().step->prediction->right == index;
  const bool is_chosen = guide.choice() == index;
  Canvas::fill(area, is_right ? theme.faded(theme.green) : theme.background, em(0.3F));
  if (is_chosen) Canvas::outline(area, is_right ? theme.green : theme.orange, em(0.1F));
  if (is_right || is_chosen) view.canvas.name(fmt::format("{} choice {}", is_right ? "right" : "wrong", index), area);
  if (is_right) Canvas::icon(area.cut_right(em(1.5F)), Icon::tick, theme.text);
  draw_choice(view, index, words, area, is_right || is_chosen ? theme.text : theme.dim);
}

}  // namespace

void veil(const View& view, app::Guide& guide, const Rect& area) {
  Canvas& canvas = view.canvas;
  Canvas::fill(area, view.theme.panel, em(0.4F));
  canvas.name("veil", area);
  if (!guide.is_asking()) return view.message(area, "guide.expect"_id);
  const app::Prediction& prediction = *view.session.outcome().step->prediction;
  Rect room = area.inset(std::max((area.w - em(36)) / 2, em()), em());
  const Prose question = prose_of(view, prediction.question, room.w, Face::heading);
  room.cut_top(std::max((room.h - question.height() - em(2.9F) * float(prediction.choices.size() + 2)) / 2, 0.0F));
  canvas.text(room.cut_top(em(1.8F)), "guide.predict"_id, {Face::bold, view.theme.blue});
  question.draw(room.cut_top(question.height(), em()));
  for (size_t i = 0; i < prediction.choices.size(); ++i) {
    const Prose words = prose_of(view, prediction.choices[i], room.w - letter_room() - em());
    const Rect place = room.cut_top(words.height() + em(1.2F), em(0.5F));
    canvas.name(fmt::format("choice {}", i), place);
    if (canvas.button(place, {})) guide.answer(i);
    draw_choice(view, i, words, place.inset(em(0.4F), 0), view.theme.text);
  }
  if (prediction.choices.empty() && canvas.button(room.cut_top(em(2.4F)), "guide.show_answer"_id, view.theme.accent))
    guide.answer(std::nullopt);
}

void answered_question(const View& view, const app::Guide& guide, Rect& area) {
  const app::Outcome& outcome = view.session.outcome();
  if (!outcome.is_at_step || !outcome.step->prediction) return;
  const app::Prediction& prediction = *outcome.step->prediction;
  const float width = area.w - em(1.4F);
  const Prose question = prose_of(view, prediction.question, width);

  // The choices follow each other like words, from the card's corner.
  std::vector<std::pair<Prose, Rect>> choices;
  ImVec2 next{0, question.height() + em(0.25F)};
  float height = question.height();
  for (size_t i = 0; i < prediction.choices.size(); ++i) {
    const Prose words = prose_of(view, prediction.choices[i], width - letter_room() - em(1.5F));
    const float needed = letter_room() + words.width() + em(prediction.right == i ? 1.5F : 0.6F);
    if (next.x > 0 && next.x + needed > width) next = {0, height + em(0.2F)};
    choices.emplace_back(words, Rect{next.x, next.y, needed, words.height() + em(0.3F)});
    height = std::max(height, choices.back().second.bottom());
    next.x += needed + gap();
  }

  const Rect card = area.cut_top(height + em(0.7F), gap());
  Canvas::fill(card, view.theme.panel, em(0.4F));
  view.canvas.name("answered question", card);
  const Rect inside = card.inset(em(0.7F), em(0.3F));
  question.draw(inside);
  for (size_t i = 0; i < choices.size(); ++i) {
    const auto& [words, place] = choices[i];
    draw_marked_choice(view, guide, i, words, {inside.x + place.x, inside.y + place.y, place.w, place.h});
  }
}

}  // namespace warploom::ui
