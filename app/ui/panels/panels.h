// The parts of the window that stay round whichever view is open.
#pragma once

#include "app/ui/views/view.h"

namespace warploom::ui {

// The user's source, its PTX and its machine code, with the tile twin's source below.
void source_panel(const View& view, Rect area);
// It needs no run, so that a source that never compiled can be mended.
void editor_panel(Canvas& canvas, app::Session& session, const Rect& area);

// The scenario's tour, and the run's findings and printed text. Takes the room that it needs from the bottom of `area`.
void notes_panel(const View& view, Rect& area, float most_height);

struct Playback {
  bool is_playing = false;
  double speed = 1;
};

// Play and step, and the selected block's timeline.
void playback_panel(const View& view, Rect area, Playback& playback);
void toggle_playing(const View& view, Playback& playback);

// A slider for each parameter, with a tick wherever there is a recording.
void sliders(const View& view, Rect area);
float width_of_sliders(const View& view);

}  // namespace warploom::ui
