// Dialogs over the whole window. Each draws only while its popup is open.
#pragma once

#include "app/session/guide.h"
#include "app/ui/kit/canvas.h"

namespace warploom::ui {

// Follows Canvas::begin_dialog(). Escape closes any dialog.
void end_dialog(bool closes);

// Popup "help".
void draw_help(Canvas& canvas);

struct CourseChoice {
  const app::ListedLesson* lesson = nullptr;
  const app::Exercise* exercise = nullptr;
  bool forgets = false;  // all progress
};

// Popup "gallery".
CourseChoice draw_course(Canvas& canvas, app::Guide& guide, const app::Studied& studied);

struct Question {
  struct Answer {
    MessageId label;
    std::function<void()> then;
    bool is_safest = false;  // otherwise Cancel is
  };

  Message text;
  std::vector<Answer> answers;  // from left to right, before Cancel
};

// Opens its own popup. Once the user has answered, gives what to do: for Cancel, an empty function.
std::optional<std::function<void()>> draw_question(Canvas& canvas, const Question& question);

}  // namespace warploom::ui
