// The parts of the Debug view, and what other parts of the window need of it.
#pragma once

#include "app/ui/views/view.h"

namespace warploom::ui {

// The Debug view is on show, for a kernel that has threads of its own.
bool is_debugging(const View& view);
// Returns false if the view on show has no use for the keys that step.
bool handle_debugging_keys(const View& view);
void show_in_debugger(const View& view, const Finding& finding);

// For the source's panel. The first is the file that has the line in hand, as the scenario names it.
std::optional<std::string> file_in_sight(const View& view);
// Returns true while the mouse is over it.
bool draw_gutter(const View& view, const Rect& area, const std::string& file, int line);
void explain_names(const View& view, const Rect& area, const std::string& text, int line, const debug::Sight& sight);

// A label between two arrows. Returns -1 or 1 if one is pressed.
int two_ways(const View& view, Rect& row, const Text& label, const Text& back, const Text& on, Colour colour = 0);
void draw_variables(const View& view, Rect area, const debug::Sight& sight);
// A tooltip with a name's value in each lane of the warp. The name may go on with members, as "pair.first" does.
void draw_lanes_of(const View& view, const debug::Sight& sight, std::string_view name);
void draw_shared_variables(const View& view, Rect area, const debug::Sight& sight);
// These two take the room that they need from the top of `area`.
void draw_calls(const View& view, Rect& area, const debug::Sight& sight);
void draw_traps(const View& view, Rect& area);
void draw_history(const View& view, const Rect& area, const debug::History& history);

void draw_tile_lines(const View& view, Rect area);
void step_tile_lines(const View& view, int way);

}  // namespace warploom::ui
