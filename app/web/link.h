// What the page's address holds after its #, so that it can be sent to someone else: lesson=ID&step=2&set.n=100
#pragma once

#include <map>
#include <string>

#include "app/ui/gui.h"

namespace warploom::ui {

using Link = std::map<std::string, std::string>;

// It holds only what differs from the lesson's own step. Empty for a file that is not the site's.
Link link_to_what_is_shown(Gui& gui);

// A link is followed in two goes, since its settings are changes to those of its step. Both throw InputError.
void open_linked_step(Gui& gui, const Link& link);
void take_linked_settings(Gui& gui, const Link& link);  // once that step is on show

}  // namespace warploom::ui
