// The Arrays and Flow views follow the selected block, the selected warp, or one thread of that warp.
#pragma once

#include "app/ui/views/view.h"
#include "sim/analysis/touches.h"

namespace warploom::ui {

analysis::Threads followed_threads(const View& view);
Message name_followed(const View& view);  // "thread (3, 1) of block 2"
// Takes the room for its tabs and buttons from the right of `area`.
void choose_followed(const View& view, Rect& area);

// The selected block must have detail.
analysis::Moment moment_on_show(const View& view);

}  // namespace warploom::ui
