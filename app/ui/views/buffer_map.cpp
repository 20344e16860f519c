// Buffers as maps of their elements, coloured by the thread or tile that touches each.
#include <algorithm>

#include "app/scenario/python_source.h"
#include "app/ui/views/array_shape.h"
#include "app/ui/views/folding.h"

namespace warploom::ui {
namespace {

using Array = app::Sides::Array;

// Of a matrix or a texture, a trace has only the first part of each access.
bool knows_every_access(const View& view, const Side& side) {
  const auto is_texture = [](const app::Argument& it) { return it.texture.has_value(); };
  const app::Run& run = view.explorer.run();
  return side.trace.details.size() == side.trace.shape.grid.volume() &&
         std::ranges::all_of(side.trace.details, &BlockDetail::complete) &&
         (side.kernel() == nullptr ||
          (!view.explorer.has_matrices() &&
           std::ranges::none_of(run.scenario->main.at(run.settings).arguments, is_texture)));
}

bool is_odd_tile(const TileEvent& event, int64_t x, int64_t y) {
  return event.shape.size() == 2 && (y / event.shape[0] + x / event.shape[1]) % 2 == 1;
}

Message describe_owner(const Side& side, const Message& element, const analysis::Owner& owner) {
  const LaunchShape& shape = side.trace.shape;
  const Message who(side.kernel() == nullptr ? "buffer_map.tile_block"_id : "buffer_map.thread"_id,
                    {{"thread", shape.block.name_of(owner.thread)}, {"block", shape.grid.name_of(owner.block)}});
  return {owner.wrote ? "buffer_map.written"_id : "buffer_map.read"_id, {{"element", element}, {"who", who}}};
}

// The hue is always the block's.
Colour colour_of_owner(const View& view, const Side& side, const analysis::Owner& owner, const Cell& cell,
                       size_t colour_by) {
  const Theme& theme = view.theme;
  const Colour hue = view.colour_of_block(side, owner.block);
  if (colour_by == 1) return theme.shade(hue, owner.thread / kWarpSize);
  if (colour_by == 2)
    return mix(theme.faded(hue), mix(hue, theme.text, 0.4F), float(owner.thread % kWarpSize) / (kWarpSize - 1));
  const bool is_tiles = side.kernel() == nullptr;
  const uint64_t selected = is_tiles ? view.selection().tile_block : view.selection().block;
  // One block's tiles take two shades in turn, so that the cuts between them show.
  const bool is_shaded =
      is_tiles && is_odd_tile(side.trace.detail_of(owner.block)->tile_events[owner.event], cell.column, cell.row);
  return mix(theme.panel, hue, (owner.block == selected ? 1 : 0.6F) * (is_shaded ? 0.7F : 1));
}

}  // namespace

Canvas::Key key_of_unowned(const View& view, const Side& side) {
  if (knows_every_access(view, side)) return {view.theme.empty, "buffer_map.untouched"_id};
  return {view.theme.untraced(), "views.untraced"_id};
}

void draw_buffer(const View& view, Rect area, const Side& side, const Array& array, size_t colour_by) {
  const bool is_tiles = side.kernel() == nullptr;
  const Region region = region_for(side, array);
  const app::ArrayShape shape = shape_on_show(view, region);
  draw_array_heading(view, area.cut_top(em(1.1F), 2), region, name_of(array.element));
  const Folding folding(count_of(region), shape.extents, area);
  const bool has_rulers = area.h > em(8) && folding.make_room_for_rulers(view.canvas, area);
  const CellWindow window = zoom_cells(array.name.c_str(), area, folding.columns(), folding.rows(), folding.fit());
  view.canvas.name(array.name, window.area);

  const analysis::Owners& owners = view.explorer.owners(side, array.name);
  const Colour unowned = key_of_unowned(view, side).first;
  CellMap map(view.canvas, window, [&](int64_t x, int64_t y) -> Colour {
    const std::optional<int64_t> element = folding.index_at({x, y});
    const std::optional<analysis::Owner> owner = element ? owners.of(*element) : std::nullopt;
    return owner ? colour_of_owner(view, side, *owner, {x, y}, colour_by) : element ? unowned : 0;
  });
  for (const uint64_t element : is_tiles
                                    ? view.explorer.elements_of_tile(array.name)
                                    : view.explorer.elements_of_access(
                                          side, analysis::region_named(side.trace, array.name), region.element_bytes)) {
    if (element < array.count) folding.paint(map, int64_t(element), 1, view.theme.orange);
  }
  map.label(std::to_string(array.count - 1),
            [&](const Cell& cell) { return std::to_string(folding.index_at(cell).value_or(0)); });
  if (has_rulers) folding.draw_rulers(view.canvas, window);

  const std::optional<Cell> cell = window.hovered();
  const std::optional<int64_t> element = cell ? folding.index_at(*cell) : std::nullopt;
  if (!element) return;
  const std::optional<analysis::Owner> owner = owners.of(*element);
  const Message name = name_element(region, shape, *element);
  view.canvas.tooltip(
      owner ? describe_owner(side, name, *owner)
            : Message(unowned == view.theme.empty ? "buffer_map.untouched_element"_id : "buffer_map.untraced"_id,
                      {{"element", name}}));
  if (owner && Canvas::clicked(area))
    is_tiles ? view.explorer.select_tile(owner->block, owner->event)
             : view.explorer.select_element(array.name, *element);
}

void draw_derived_footprints(const View& view, Rect area) {
  const app::Run& run = view.explorer.run();
  const Message no_tiles =
      app::is_python(view.simulated().code->file) ? "script.footprints"_id : "buffer_map.no_twin"_id;
  const Text why("buffer_map.derived"_id, {{"why", run.twin_problem.empty() ? no_tiles : run.twin_problem}});
  view.canvas.paragraph(area.cut_top(view.canvas.height_of(why, area.w, Face::small) + em(0.5F)), why,
                        {Face::small, view.theme.dim});
  view.canvas.legend(area, {{view.colour_of_block(view.simulated(), view.selection().block), "buffer_map.colours"_id},
                            {view.theme.orange, "views.selected_access"_id},
                            key_of_unowned(view, view.simulated())});
  const std::vector<Array>& arrays = run.main.arrays;
  for (size_t i = 0; i < arrays.size(); ++i)
    draw_buffer(view, share_of(area, i, arrays.size()), view.simulated(), arrays[i], 0);
}

}  // namespace warploom::ui
