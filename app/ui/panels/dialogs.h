// Dialogs over the whole window. Each draws only while its popup is open.
#pragma once

#include "app/course/course.h"
#include "app/ui/kit/canvas.h"

namespace warploom::ui {

// Popup "help".
void draw_help(Canvas& canvas);

// Popup "gallery". Gives the lesson that was chosen.
std::optional<os::Path> draw_gallery(Canvas& canvas, const std::vector<app::ListedLesson>& lessons,
                                     const os::Path& current, app::Language language);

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
