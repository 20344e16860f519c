// The parts of the window that stay round whichever view is open.
#pragma once

#include "app/session/guide.h"
#include "app/ui/views/view.h"

namespace warploom::ui {

// The user's source, its PTX or its machine code, as the tab says. The tile twin's source stands below.
void source_panel(const View& view, Rect area);
float width_of_source(const View& view);  // at which the panel would have to break no line
// "add<<<4, 64>>>". It takes the room that it needs from the top of `area`.
void draw_launch(const View& view, Rect& area, const app::Sides& sides);
// For each line of a file as it now reads, whether an #if leaves it out of the run on show. It may be empty.
const std::vector<bool>& lines_left_out(const Frame& frame, const std::string& path, const std::string& text);

// These need no run, so that a source that never compiled can be mended. The form returns true to be saved.
bool editor_panel(const Frame& frame, const Rect& area);  // true if Save was pressed
bool launch_form(const Frame& frame, Rect area);

// Each takes the room that it needs from the bottom of `area`.
void notes_panel(const View& view, Rect& area, float most_height);  // findings, printed text and a task's verdict
void lesson_panel(const View& view, app::Guide& guide, Rect& area);

// The lesson's step in large type, at the top of `area`.
void lesson_banner(const View& view, app::Guide& guide, Rect& area);
// The step's question and its choices, marked, at the top of `area`.
void answered_question(const View& view, const app::Guide& guide, Rect& area);
// What stands in for the pictures while a class guesses.
void veil(const View& view, app::Guide& guide, const Rect& area);

inline constexpr int kAllTheWay = 1 << 28;  // steps

struct Playback {
  bool is_playing = false;
  double speed = 1;
  double left_over = 0;  // of an instruction, where there are no cycles to play
};

// Play and step, and the selected block's timeline.
void playback_panel(const View& view, Rect area, Playback& playback);
void toggle_playing(const View& view, Playback& playback);

// A slider for each parameter, with a tick wherever there is a recording.
void sliders(const View& view, Rect area);
float width_of_sliders(const View& view);

}  // namespace warploom::ui
