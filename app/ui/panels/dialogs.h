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

// Opens its own popup. Gives whether the user agreed, once they have said.
std::optional<bool> draw_question(Canvas& canvas, const Text& text, const Text& answer);

}  // namespace warploom::ui
