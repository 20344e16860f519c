// Buffers as maps of their elements, coloured by the thread or tile that touches each.
#include <cmath>

#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

using Array = app::Sides::Array;

// The length of a row: as the scenario or a tile view says, or else as a 2D block's second row of threads shows.
std::optional<int64_t> row_length(const View& view, const Side& side, const Array& array) {
  if (array.shape.size() > 1) return array.shape.back();
  if (const BlockDetail* block = view.explorer.tile_block()) {
    const int region = analysis::region_named(view.explorer.tiles()->trace, array.name);
    for (const TileEvent& event : block->tile_events) {
      if (event.array_shape.size() > 1 && event.places.front().region == region && event.array_shape.back() > 0)
        return event.array_shape.back();
    }
  }
  const Dim3& block = side.trace.shape.block;
  if (block.rank() == 1 || side.trace.details.empty()) return std::nullopt;
  const auto first_offset = [&](uint32_t thread) -> std::optional<int64_t> {
    const int region = analysis::region_named(side.trace, array.name);
    for (const Lanes<Place>& places : side.trace.details.front().warps[thread / kWarpSize].places) {
      if (places[thread % kWarpSize].region == region) return places[thread % kWarpSize].offset;
    }
    return std::nullopt;
  };
  const int64_t size = bytes_of(array.element);
  const int64_t origin = first_offset(0).value_or(0);
  const int64_t step = std::max(first_offset(1).value_or(0), first_offset(block.x).value_or(0)) - origin;
  return step > size && array.count % (step / size) == 0 ? std::optional(step / size) : std::nullopt;
}

bool is_odd_tile(const TileEvent& event, int64_t x, int64_t y) {
  return event.shape.size() == 2 && (y / event.shape[0] + x / event.shape[1]) % 2 == 1;
}

Message describe_owner(const Side& side, const std::string& element, const std::optional<analysis::Owner>& owner) {
  if (!owner) return {"buffer_map.untraced"_id, {{"element", element}}};
  const LaunchShape& shape = side.trace.shape;
  const Message who(side.kernel() == nullptr ? "buffer_map.tile_block"_id : "buffer_map.thread"_id,
                    {{"thread", shape.block.name_of(owner->thread)}, {"block", shape.grid.name_of(owner->block)}});
  return {owner->wrote ? "buffer_map.written"_id : "buffer_map.read"_id, {{"element", element}, {"who", who}}};
}

}  // namespace

void draw_buffer(const View& view, Rect area, const Side& side, const Array& array, size_t colour_by) {
  const Theme& theme = view.theme;
  const bool is_tiles = side.kernel() == nullptr;
  const auto count = int64_t(array.count);
  const std::optional<int64_t> row = row_length(view, side, array);
  view.canvas.text(
      area.cut_top(em(1.1F), 2),
      as_is(row ? fmt::format("{}: {} × {} {}", array.name, divide_up(count, *row), *row, name_of(array.element))
                : fmt::format("{}: {} {}", array.name, with_commas(count), name_of(array.element))),
      {Face::small_mono, theme.dim});
  const int64_t columns = row.value_or(
      std::max<int64_t>(std::bit_ceil(uint64_t(std::sqrt(double(count) * area.w / std::max(area.h, 1.0F)))),
                        area.h > area.w ? kWarpSize / 2 : kWarpSize));
  const analysis::Owners& owners = view.explorer.owners(side, array.name);
  const std::set<uint64_t> chosen =
      is_tiles ? view.explorer.elements_of_tile(array.name)
               : view.explorer.elements_of_access(side, analysis::region_named(side.trace, array.name),
                                                  bytes_of(array.element));
  const uint64_t own_block = is_tiles ? view.selection().tile_block : view.selection().block;
  const auto cell = view.canvas.zoomable_cells(
      array.name.c_str(), area, columns, divide_up(count, columns), [&](int64_t x, int64_t y) -> Colour {
        const int64_t element = y * columns + x;
        const std::optional<analysis::Owner> owner = owners.of(element);
        if (!owner) return element < count ? theme.empty : 0;
        if (!chosen.empty() && uint64_t(element) >= *chosen.begin() && uint64_t(element) <= *chosen.rbegin() &&
            chosen.contains(element))
          return theme.orange;
        const Colour colour =
            colour_by == 2 ? mix(theme.blue, theme.pink, float(owner->thread % kWarpSize) / (kWarpSize - 1))
            : colour_by == 1
                ? theme.series(owner->thread / kWarpSize + (side.trace.shape.warps_per_block() == 1 ? owner->block : 0))
                : view.colour_of_block(side, owner->block);
        // One block's tiles take two shades in turn, so that the cuts between them show.
        const bool is_shaded =
            is_tiles && is_odd_tile(side.trace.detail_of(owner->block)->tile_events[owner->event], x, y);
        return mix(theme.panel, colour, (owner->block == own_block ? 1 : 0.6F) * (is_shaded ? 0.7F : 1));
      });
  const int64_t element = cell ? cell->row * columns + cell->column : count;
  if (element >= count) return;
  const std::optional<analysis::Owner> owner = owners.of(element);
  view.canvas.tooltip(describe_owner(side, fmt::format("{}[{}]", array.name, element), owner));
  if (owner && Canvas::clicked(area))
    is_tiles ? view.explorer.select_tile(owner->block, owner->event)
             : view.explorer.select_element(array.name, element);
}

void draw_derived_footprints(const View& view, const Rect& area) {
  Rect inside = view.card(area, "buffer_map.footprints"_id, ViewKind::mapping);
  const app::Run& run = view.explorer.run();
  const Text why("buffer_map.derived"_id,
                 {{"why", run.twin_problem.empty() ? "buffer_map.no_twin"_id : run.twin_problem}});
  view.canvas.paragraph(inside.cut_top(view.canvas.height_of(why, inside.w, Face::small) + em(0.5F)), why,
                        {Face::small, view.theme.dim});
  const bool is_whole = view.simulated().trace.details.size() == view.simulated().trace.shape.grid.volume();
  view.canvas.legend(inside, {{view.colour_of_block(view.simulated(), view.selection().block), "buffer_map.colours"_id},
                              {view.theme.orange, "views.selected_access"_id},
                              {view.theme.empty, is_whole ? "buffer_map.untouched"_id : "views.not_by_lane"_id}});
  const std::vector<Array>& arrays = run.main.arrays;
  const size_t shown = std::min<size_t>(arrays.size(), 4);
  for (size_t i = 0; i < shown; ++i)
    draw_buffer(view, inside.row(float(i), float(shown), em(0.6F)), view.simulated(), arrays[arrays.size() - shown + i],
                0);
}

}  // namespace warploom::ui
