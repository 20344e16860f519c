// Leads through a lesson's steps, or through a playlist's, and keeps each prediction's answer back until it is asked
// for.
#pragma once

#include "app/course/contents.h"
#include "app/session/preferences.h"
#include "app/session/session.h"

namespace warploom::app {

class Guide {
 public:
  using Open = std::function<void(const os::Path& lesson, size_t step)>;

  Guide(Session& session, Open open) : session_(session), open_(std::move(open)) {}

  void follow(Playlist playlist);
  void leave_playlist() { playlist_.reset(); }

  const Contents& contents();
  const std::vector<ListedLesson>& course() { return contents().lessons; }
  const ListedLesson* lesson() { return is_in_course() ? &course()[place_in_course()] : nullptr; }
  bool is_in_course() { return place_in_course() < course().size(); }
  bool has_next_lesson() { return !playlist_ && place_in_course() + 1 < course().size(); }

  // The one that goes with the lesson, at its last step.
  const Exercise* exercise_to_offer();
  void ask_for(const Exercise& exercise) { wanted_ = &exercise; }
  // The one that was asked for, once.
  const Exercise* take_wanted_exercise() { return std::exchange(wanted_, nullptr); }
  // Adds the step on show once its answer is out, or the exercise on show once it passes.
  void note_progress(Studied& studied);

  // The step that has just come on show, if one has.
  const TourStep* poll();

  // `way` is 1 or -1. Going on from a question first reveals its answer, and from a lesson's end opens the next.
  bool can_go(int way) const;
  void go(int way);
  std::pair<size_t, size_t> place() const;  // from 0, and out of how many

  bool is_asking() const;
  void answer(std::optional<size_t> choice);
  std::optional<size_t> choice() const { return choice_; }

 private:
  size_t place_in_course();

  Session& session_;
  std::optional<Contents> contents_;
  const Exercise* wanted_ = nullptr;
  Open open_;
  std::optional<Playlist> playlist_;
  size_t stop_ = 0;
  int last_way_ = 1;
  bool is_revealed_ = false;
  std::optional<size_t> choice_;
};

}  // namespace warploom::app
