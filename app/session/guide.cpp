#include "app/session/guide.h"

#include <algorithm>

namespace warploom::app {

void Guide::follow(Playlist playlist) {
  playlist_ = std::move(playlist);
  stop_ = 0;
  open_(playlist_->stops[0].lesson, playlist_->stops[0].step);
}

const Contents& Guide::contents() {
  if (!contents_) contents_ = bundled_contents();
  return *contents_;
}

size_t Guide::place_in_course() {
  return std::ranges::find_if(course(),
                              [&](const ListedLesson& it) {
                                std::error_code ignored;
                                return it.path.filename() == session_.document().path.filename() &&
                                       equivalent(it.path, session_.document().path, ignored);
                              }) -
         course().begin();
}

const Exercise* Guide::exercise_to_offer() {
  if (playlist_ || can_go(1) || lesson() == nullptr) return nullptr;
  const auto found = std::ranges::find(contents().exercises, lesson()->number, &Exercise::lesson);
  return found != contents().exercises.end() ? &*found : nullptr;
}

void Guide::note_progress(Studied& studied) {
  const Outcome& outcome = session_.outcome();
  if (!outcome.run) return;
  if (outcome.is_at_step && !is_asking() && lesson() != nullptr)
    studied.steps[lesson()->name()].insert(int(outcome.step - outcome.run->scenario->steps.data()) + 1);
  if (!outcome.loaded->task) return;
  // The user works on a copy, so an exercise is known by its title.
  for (const Exercise& exercise : contents().exercises) {
    if (exercise.title.english != outcome.loaded->task->title) continue;
    if (const auto& verdict = session_.verdict().value; verdict && verdict->passes())
      studied.exercises.insert(exercise.name);
  }
}

const TourStep* Guide::poll() {
  const TourStep* step = session_.take_arrival();
  if (step == nullptr) return nullptr;
  is_revealed_ = std::exchange(last_way_, 1) < 0;  // whoever goes back has seen the answer
  choice_.reset();
  return step;
}

std::pair<size_t, size_t> Guide::place() const {
  if (playlist_) return {stop_, playlist_->stops.size()};
  const size_t steps = session_.explorer() != nullptr ? session_.explorer()->run().scenario->steps.size() : 0;
  return {std::min(session_.step(), std::max<size_t>(steps, 1) - 1), steps};
}

bool Guide::can_go(int way) const { return (way > 0 && is_asking()) || place().first + way < place().second; }

void Guide::go(int way) {
  if (way > 0 && is_asking()) return answer(std::nullopt);
  if (!can_go(way) && way > 0 && has_next_lesson()) return open_(course()[place_in_course() + 1].path, 0);
  if (!can_go(way)) return;
  last_way_ = way;
  if (!playlist_) return session_.go_to_step(place().first + way);
  const Playlist::Stop& stop = playlist_->stops[stop_ += way];
  const bool is_open = stop.lesson == session_.document().path && session_.explorer() != nullptr;
  is_open ? session_.go_to_step(stop.step) : open_(stop.lesson, stop.step);
}

bool Guide::is_asking() const {
  return session_.outcome().is_at_step && session_.outcome().step->prediction && !is_revealed_;
}

void Guide::answer(std::optional<size_t> choice) {
  is_revealed_ = true;
  choice_ = choice;
}

}  // namespace warploom::app
