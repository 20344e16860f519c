// Grid, block, warp and lane: which threads there are, and which of them have work.
#include <algorithm>

#include "app/ui/views/array_shape.h"
#include "app/ui/views/folding.h"

namespace warploom::ui {
namespace {

Message describe_thread(const LaunchShape& shape, uint64_t block, int thread) {
  const Dim3 in_grid = shape.grid.position_of(block);
  const Dim3 in_block = shape.block.position_of(thread);
  std::string sums;
  for (int axis = 0; axis < std::max(shape.grid.rank(), shape.block.rank()); ++axis) {
    sums +=
        fmt::format("\nblockIdx.{0} × blockDim.{0} + threadIdx.{0} = {1} × {2} + {3} = {4}", "xyz"[axis], in_grid[axis],
                    shape.block[axis], in_block[axis], uint64_t{in_grid[axis]} * shape.block[axis] + in_block[axis]);
  }
  return {"mapping_view.thread"_id,
          {{"thread", shape.block.name_of(thread)},
           {"block", shape.grid.name_of(block)},
           {"lane", thread % kWarpSize},
           {"warp", thread / kWarpSize},
           {"sums", sums}}};
}

// "3,1", which fits in a smaller cell than "(3, 1)".
std::string short_name(const Dim3& size, uint64_t number) {
  std::string name = size.name_of(number);
  std::erase_if(name, [](char letter) { return letter == '(' || letter == ')' || letter == ' '; });
  return name;
}

bool follows_a_tile(const View& view) {
  return view.selection().is_from_tile && view.explorer.tile_event() != nullptr &&
         !view.explorer.tile_event()->places.empty();
}

std::vector<Canvas::Key> keys_of_lanes(const View& view, const Side& side, bool shows_every_block) {
  const Colour own = view.colour_of_block(side, view.selection().block);
  std::vector<Canvas::Key> keys{{own, follows_a_tile(view) ? "mapping_view.on_tile"_id : "mapping_view.at_work"_id}};
  if (follows_a_tile(view)) keys.emplace_back(view.theme.faded(own), "mapping_view.off_tile"_id);
  const BlockDetail* detail = side.trace.detail_of(view.selection().block);
  const bool is_known = detail != nullptr && detail->complete;
  if (is_known) keys.emplace_back(view.theme.empty, "mapping_view.no_memory"_id);
  if (!is_known || (shows_every_block && side.trace.details.size() < side.trace.shape.grid.volume()))
    keys.emplace_back(view.theme.untraced(), "views.untraced"_id);
  return keys;
}

// A row of 32 lanes for each of the block's warps.
void draw_block(const View& view, const Rect& area, const Side& side, uint64_t block, bool shades_warps = false) {
  const LaunchShape& shape = side.trace.shape;
  const int warps = shape.warps_per_block();
  const Colour own = view.colour_of_block(side, block);
  const bool follows_tile = follows_a_tile(view);
  std::vector<std::optional<LaneMask>> working(warps);
  std::vector<LaneMask> lit(warps, kAllLanes);
  for (int warp = 0; warp < warps; ++warp) {
    working[warp] = view.explorer.working_lanes(side, block, warp);
    if (follows_tile) lit[warp] = view.explorer.lanes_on_tile(block, warp);
  }
  const BlockDetail* detail = side.trace.detail_of(block);
  const Colour idle = detail != nullptr && detail->complete ? view.theme.empty : view.theme.untraced();
  const CellWindow window{area, {0, 0}, kWarpSize, warps};
  const CellMap map(view.canvas, window, [&](int64_t lane, int64_t warp) -> Colour {
    if (!has_lane(shape.lanes_of_warp(int(warp)), int(lane))) return 0;
    if (!has_lane(working[warp].value_or(0), int(lane))) return idle;
    if (follows_tile) return has_lane(lit[warp], int(lane)) ? own : view.theme.faded(own);
    return shades_warps ? view.theme.shade(own, warp) : own;
  });
  const auto label_of = [&](const Cell& it) { return short_name(shape.block, it.row * kWarpSize + it.column); };
  map.label(short_name(shape.block, shape.block.volume() - 1), label_of);
  const std::optional<Cell> cell = window.hovered();
  for (int warp = 0; warp < warps; ++warp)
    view.canvas.name(fmt::format("{} block {} warp {}", name_of(side), block, warp),
                     area.row(float(warp), float(warps)));
  if (block == view.selection().block) {
    const Rect row = area.row(float(view.selection().warp), float(warps));
    view.canvas.mark_selected({row.x - 3, row.y - 2, row.w + 4, row.h + 2});
  }
  if (!cell || !has_lane(shape.lanes_of_warp(int(cell->row)), int(cell->column))) return;
  view.canvas.tooltip(describe_thread(shape, block, int(cell->row * kWarpSize + cell->column)));
  if (Canvas::clicked(area)) view.explorer.select_warp(block, int(cell->row));
}

std::string sm_of(const Side& side, uint64_t block) {
  const WarpRun* run = side.trace.run_of(block, 0);
  return run == nullptr ? "" : fmt::format("SM {}", run->sm);
}

void draw_every_block(const View& view, const Rect& area, const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  const auto blocks = float(shape.grid.volume());
  const auto warps = float(shape.warps_per_block());
  const float height = std::min((area.h + gap()) / blocks, warps * em(4) + gap());
  const float names = view.canvas.width_of(block_name(side, shape.grid.volume() - 1), Face::small) + em(0.4F);
  for (uint64_t block = 0; block < shape.grid.volume(); ++block) {
    Rect row{area.x, area.y + float(block) * height, area.w - 2, height - gap()};
    const bool has_two_lines = row.h >= em(1.6F);
    Rect label = row.cut_left(std::max(names, em(3.2F)) + (has_two_lines ? 0 : em(3.2F)));
    const Rect sm = has_two_lines ? Rect{label.x, label.y + em(0.85F), label.w, em(0.85F)} : label.cut_right(em(3.2F));
    view.canvas.text(label.cut_top(has_two_lines ? em(0.85F) : label.h), block_name(side, block), {Face::small});
    view.canvas.text(sm, as_is(sm_of(side, block)), {Face::small, view.theme.dim});
    const Rect numbers = row.cut_left(em(1.7F));
    for (int warp = 0; row.h / warps >= em(0.7F) && warp < shape.warps_per_block(); ++warp) {
      view.canvas.text(numbers.row(float(warp), warps).inset(0, -1), as_is(fmt::format("w{}", warp)),
                       {Face::small_mono, view.theme.dim});
    }
    draw_block(view, row, side, block);
  }
}

// A grid's blocks or a block's threads, each with its index. Returns the one under the mouse.
std::optional<int64_t> draw_members(const View& view, const char* id, const Rect& area, const Dim3& size,
                                    const std::function<Colour(int64_t)>& colour_of, std::optional<int64_t> selected) {
  const Folding folding(size, area);
  const CellWindow window =
      zoom_cells(id, area.inset(2), folding.columns(), folding.rows(), {folding.is_list() ? 2.0F : 1.6F, true});
  view.canvas.name(id, window.area);
  const CellMap map(view.canvas, window, [&](int64_t x, int64_t y) {
    const std::optional<int64_t> member = folding.index_at({x, y});
    return member ? colour_of(*member) : 0;
  });
  map.label(short_name(size, size.volume() - 1),
            [&](const Cell& cell) { return short_name(size, folding.index_at(cell).value_or(0)); });
  if (selected && window.shows(folding.cell_of(*selected))) {
    const Rect place = window.place_of(folding.cell_of(*selected));
    view.canvas.mark_selected(Rect{place.x - 1, place.y - 1, place.w, place.h}.inset(-1.5F));
  }
  const std::optional<Cell> cell = window.hovered();
  return cell ? folding.index_at(*cell) : std::nullopt;
}

void draw_grid(const View& view, const Rect& area, const Side& side) {
  const Dim3& grid = side.trace.shape.grid;
  const std::optional<int64_t> block = draw_members(
      view, "grid", area, grid, [&](int64_t it) { return view.colour_of_block(side, it); },
      int64_t(view.selection().block));
  if (!block) return;
  view.canvas.tooltip(
      {"mapping_view.block_in_grid"_id, {{"block", grid.name_of(*block)}, {"sm", sm_of(side, *block)}}});
  if (Canvas::clicked(area)) view.explorer.select_warp(*block, view.selection().warp);
}

// The block's threads as the program indexes them, in a shade for each warp.
void draw_block_shape(const View& view, Rect area) {
  const LaunchShape& shape = view.simulated().trace.shape;
  view.canvas.caption(area, {"mapping_view.threads"_id, {{"size", shape.block.to_string()}}},
                      {Face::small, view.theme.dim});
  const Colour own = view.colour_of_block(view.simulated(), view.selection().block);
  const std::optional<int64_t> thread = draw_members(
      view, "threads", area, shape.block, [&](int64_t it) { return view.theme.shade(own, it / kWarpSize); }, {});
  if (!thread) return;
  view.canvas.tooltip(describe_thread(shape, view.selection().block, int(*thread)));
  if (Canvas::clicked(area)) view.explorer.select_warp(view.selection().block, int(*thread / kWarpSize));
}

void draw_grid_of_side(const View& view, Rect area, Rect beside) {
  const Side& side = view.chosen_side(beside);
  const Dim3& grid = side.trace.shape.grid;
  view.canvas.caption(area,
                      {grid.rank() == 1 ? "mapping_view.row_of_blocks"_id : "mapping_view.grid_of_blocks"_id,
                       {{"grid", grid.to_string()}, {"blocks", grid.volume()}}},
                      {Face::small, view.theme.dim});
  draw_grid(view, area, side);
}

// Only one picture has the tabs that choose a side, and the others go by them.
const Side& side_on_show(const View& view, Rect beside) {
  if (view.is_presenting) return view.chosen_side(beside);
  return view.choices.side == 1 && view.measured() != nullptr ? *view.measured() : view.simulated();
}

void draw_warps_of_block(const View& view, Rect area, Rect beside) {
  const Side& side = side_on_show(view, beside);
  const int warps = side.trace.shape.warps_per_block();
  const uint64_t blocks = side.trace.shape.grid.volume();
  const bool is_wide = area.w > em(36);
  const bool shows_every_block = is_wide && blocks > 1 && area.h >= float(blocks) * float(warps) * em(2);
  view.canvas.legend(is_wide && !view.is_presenting ? beside : area, keys_of_lanes(view, side, shows_every_block));
  if (shows_every_block) return draw_every_block(view, area, side);
  area.cut_left(em(2));
  area.cut_top(em(1.1F));
  area = area.cut_top(float(warps) * em(3.5F)).inset(3, 2);
  draw_block(view, area, side, view.selection().block, true);
  draw_rulers(
      view.canvas, {area, {0, 0}, kWarpSize, warps}, [](int64_t lane) { return std::to_string(lane); },
      [](int64_t warp) { return fmt::format("w{}", warp); });
}

void draw_owned_buffers(const View& view, Rect area, Rect beside) {
  view.canvas.tabs(beside, {"mapping_view.by_block"_id, "mapping_view.by_warp"_id, "mapping_view.by_lane"_id},
                   view.choices.colour_by);
  beside.cut_left(em());
  const Side& side = side_on_show(view, beside);
  const uint64_t blocks = side.trace.shape.grid.volume();
  view.canvas.caption(area,
                      {side.trace.details.size() == blocks ? "mapping_view.click"_id : "mapping_view.click_some"_id,
                       {{"traced", side.trace.details.size()}, {"blocks", blocks}}},
                      {Face::small, view.theme.dim});
  constexpr std::array kMeanings{"buffer_map.colours"_id, "mapping_view.shade_is_warp"_id,
                                 "mapping_view.shade_is_lane"_id};
  view.canvas.legend(area, {{view.colour_of_block(side, view.selection().block), kMeanings[view.choices.colour_by]},
                            {view.theme.orange, "views.selected_access"_id},
                            key_of_unowned(view, side)});
  const std::vector<app::Sides::Array>& arrays = view.explorer.threads()->arrays;
  for (size_t i = 0; i < arrays.size(); ++i)
    draw_buffer(view, share_of(area, i, arrays.size()), side, arrays[i], view.choices.colour_by);
}

}  // namespace

void draw_warps(const View& view, Rect area, const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  const uint64_t block = view.selection().block;
  const bool shows_every_block = (area.h - em(1.3F)) / float(shape.grid.volume()) - gap() >=
                                 std::max(em(0.75F), float(shape.warps_per_block()) * em(0.3F));
  view.canvas.legend(area, keys_of_lanes(view, side, shows_every_block));
  if (shows_every_block) return draw_every_block(view, area, side);

  Rect grid = area.cut_left(area.w * 0.4F, em(0.8F));
  view.canvas.text(grid.cut_top(em(1.1F), 3), {"mapping_view.blocks"_id, {{"blocks", shape.grid.volume()}}},
                   {Face::small, view.theme.dim});
  draw_grid(view, grid, side);
  view.canvas.text(area.cut_top(em(1.1F), 3),
                   {"mapping_view.block_on_sm"_id, {{"block", shape.grid.name_of(block)}, {"sm", sm_of(side, block)}}},
                   {Face::small, view.theme.dim});
  draw_block(view, area.cut_top(float(shape.warps_per_block()) * em(2.6F)).inset(2, 0), side, block);
}

// A few warps lie across the whole width, where each lane has room for its thread's index.
void mapping_view(const View& view, Rect area) {
  const Rect whole = area;
  const int warps = view.simulated().trace.shape.warps_per_block();
  const bool has_buffers = !view.explorer.threads()->arrays.empty();
  const bool has_strip = warps <= (has_buffers ? 2 : 8);
  const Rect buffers = has_buffers ? area.cut_bottom(area.h * (has_strip ? 0.5F : 0.55F), gap()) : Rect();
  const uint64_t all_warps = view.simulated().trace.shape.grid.volume() * warps;
  const auto rows = float(!has_buffers && all_warps <= 8 ? all_warps : warps);
  const Rect strip = has_strip ? area.cut_bottom(em(3.9F + rows * (has_buffers ? 1.4F : 2.4F)), gap()) : Rect();
  const float across = has_strip ? 2 : 3;
  std::vector<Picture> pictures{
      {"grid", "mapping_view.grid"_id, area.column(0, across, gap()),
       [&](Rect inside, Rect beside) { draw_grid_of_side(view, inside, beside); }},
      {"block",
       {"mapping_view.block_title"_id, {{"block", view.simulated().trace.shape.grid.name_of(view.selection().block)}}},
       area.column(1, across, gap()),
       [&](Rect inside, Rect) { draw_block_shape(view, inside); }},
      {"warps", "mapping_view.warps"_id, has_strip ? strip : area.column(2, across, gap()),
       [&](Rect inside, Rect beside) { draw_warps_of_block(view, inside, beside); }}};
  if (has_buffers)
    pictures.insert(pictures.begin(), {"buffers", "mapping_view.buffers"_id, buffers,
                                       [&](Rect inside, Rect beside) { draw_owned_buffers(view, inside, beside); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
