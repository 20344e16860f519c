// The rows of the timeline that show a block's asynchronous work.
#pragma once

#include "app/ui/views/view.h"

namespace warploom::ui {

// Of a warp's span, which may be a wait for that work.
Colour colour_of(const Theme& theme, const Span& span);
MessageId words_for(const Span& span);

size_t rows_of(const analysis::Pipeline& pipeline);
std::vector<Canvas::Key> keys_of(const Theme& theme, const analysis::Pipeline& pipeline);
// `x_of` gives the place of a cycle.
void draw_stages(const View& view, const Rect& labels, const Rect& area, const analysis::Pipeline& pipeline,
                 const std::function<float(double)>& x_of);

}  // namespace warploom::ui
