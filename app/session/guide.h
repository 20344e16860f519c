// Leads through a lesson's steps, or through a playlist's, and keeps each prediction's answer back until it is asked
// for.
#pragma once

#include "app/course/course.h"
#include "app/session/session.h"

namespace warploom::app {

class Guide {
 public:
  using Open = std::function<void(const os::Path& lesson, size_t step)>;

  Guide(Session& session, Open open) : session_(session), open_(std::move(open)) {}

  void follow(Playlist playlist);
  void leave_playlist() { playlist_.reset(); }

  const std::vector<ListedLesson>& course();
  bool is_in_course() { return place_in_course() < course().size(); }
  bool has_next_lesson() { return !playlist_ && place_in_course() + 1 < course().size(); }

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
  std::optional<std::vector<ListedLesson>> course_;
  Open open_;
  std::optional<Playlist> playlist_;
  size_t stop_ = 0;
  int last_way_ = 1;
  bool is_revealed_ = false;
  std::optional<size_t> choice_;
};

}  // namespace warploom::app
