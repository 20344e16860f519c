// The shape in which every view draws an array, and the heading that names it and lets the user change it.
#pragma once

#include <string>

#include "app/session/pictures.h"
#include "app/ui/views/view.h"

namespace warploom::ui {

inline int64_t count_of(const Region& region) { return int64_t(region.bytes) / region.element_bytes; }
Region region_for(const Side& side, const app::Sides::Array& array);

app::ArrayShape shape_on_show(const View& view, const Region& region);

// "a: 32 × 32 f32", and whether that is inferred. `type` may be empty.
void draw_array_heading(const View& view, Rect area, const Region& region, std::string_view type);
// Only the menu and the word on where the shape is from. It takes its room from the right of `area`.
void offer_shapes(const View& view, Rect& area, const Region& region);
std::string size_in_words(const app::ArrayShape& shape, int64_t count);  // "32 × 32" or "1,000"

// "a[101], at [3][5]", since the source may index it either way.
Message name_element(const Region& region, const app::ArrayShape& shape, int64_t element);

// Room for the `index`th of `count` pictures, in as many rows as leaves each the largest square.
Rect share_of(const Rect& area, size_t index, size_t count);

}  // namespace warploom::ui
