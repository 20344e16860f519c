// Grid, block, warp and lane: which threads there are, and which of them have work.
#include <cmath>

#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

std::string describe_thread(const LaunchShape& shape, uint64_t block, int thread) {
  const Dim3 in_grid = shape.grid.position_of(block);
  const Dim3 in_block = shape.block.position_of(thread);
  std::string text = fmt::format("Thread {} of block {}: lane {} of warp {}", shape.block.name_of(thread),
                                 shape.grid.name_of(block), thread % kWarpSize, thread / kWarpSize);
  for (int axis = 0; axis < std::max(shape.grid.rank(), shape.block.rank()); ++axis) {
    text +=
        fmt::format("\nblockIdx.{0} × blockDim.{0} + threadIdx.{0} = {1} × {2} + {3} = {4}", "xyz"[axis], in_grid[axis],
                    shape.block[axis], in_block[axis], uint64_t{in_grid[axis]} * shape.block[axis] + in_block[axis]);
  }
  return text;
}

// A row of 32 lanes for each of the block's warps.
void draw_block(const View& view, const Rect& area, const Side& side, uint64_t block) {
  const LaunchShape& shape = side.trace.shape;
  const int warps = shape.warps_per_block();
  const Colour own = view.theme.series(block);
  const bool follows_tile = view.selection().is_from_tile && view.explorer.tile_event() != nullptr &&
                            !view.explorer.tile_event()->places.empty();
  std::vector<std::optional<LaneMask>> working(warps);
  std::vector<LaneMask> lit(warps, kAllLanes);
  for (int warp = 0; warp < warps; ++warp) {
    working[warp] = view.explorer.working_lanes(side, block, warp);
    if (follows_tile) lit[warp] = view.explorer.lanes_on_tile(block, warp);
  }
  const auto cell = view.canvas.cells(area, kWarpSize, warps, [&](int64_t lane, int64_t warp) -> Colour {
    if (!has_lane(shape.lanes_of_warp(int(warp)), int(lane))) return 0;
    if (working[warp] && !has_lane(*working[warp], int(lane))) return view.theme.empty;
    return working[warp] && has_lane(lit[warp], int(lane)) ? own : view.theme.faded(own);
  });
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
  const float height = std::min((area.h + gap()) / blocks, warps * em(1.5F) + gap());
  const float names =
      view.canvas.width_of("block " + shape.grid.name_of(shape.grid.volume() - 1), Face::small) + em(0.4F);
  for (uint64_t block = 0; block < shape.grid.volume(); ++block) {
    Rect row{area.x, area.y + float(block) * height, area.w - 2, height - gap()};
    const bool has_two_lines = row.h >= em(1.6F);
    Rect label = row.cut_left(std::max(names, em(3.2F)) + (has_two_lines ? 0 : em(3.2F)));
    const Rect sm = has_two_lines ? Rect{label.x, label.y + em(0.85F), label.w, em(0.85F)} : label.cut_right(em(3.2F));
    view.canvas.text(label.cut_top(has_two_lines ? em(0.85F) : label.h), "block " + shape.grid.name_of(block),
                     {Face::small});
    view.canvas.text(sm, sm_of(side, block), {Face::small, view.theme.dim});
    const Rect numbers = row.cut_left(em(1.7F));
    for (int warp = 0; row.h / warps >= em(0.7F) && warp < shape.warps_per_block(); ++warp) {
      view.canvas.text(numbers.row(float(warp), warps).inset(0, -1), fmt::format("w{}", warp),
                       {Face::small_mono, view.theme.dim});
    }
    draw_block(view, row, side, block);
  }
}

// A cell for each block. A long row is folded, and layers in z stand one below another.
void draw_grid(const View& view, const Rect& area, const Side& side) {
  const Dim3& grid = side.trace.shape.grid;
  const auto blocks = int64_t(grid.volume());
  const int64_t columns =
      grid.rank() > 1
          ? grid.x
          : std::min<int64_t>(
                std::bit_ceil(uint64_t(std::sqrt(double(blocks) * area.w / std::max(area.h, 1.0F) / 2)) + 1), blocks);
  const auto selected = int64_t(view.selection().block);
  const auto colour_of = [&](int64_t x, int64_t y) {
    return y * columns + x < blocks ? view.theme.series(y * columns + x) : 0;
  };
  const auto cell = view.canvas.zoomable_cells("grid", area.inset(2), columns, divide_up(blocks, columns), colour_of,
                                               Cell{selected % columns, selected / columns});
  if (!cell || cell->row * columns + cell->column >= blocks) return;
  const uint64_t block = cell->row * columns + cell->column;
  view.canvas.tooltip(
      fmt::format("Block {}  {}\nThe wheel zooms, and dragging moves.", grid.name_of(block), sm_of(side, block)));
  if (Canvas::clicked(area)) view.explorer.select_warp(block, view.selection().warp);
}

// The block's threads as the program indexes them, coloured by warp.
void draw_block_shape(const View& view, const Rect& area) {
  const LaunchShape& shape = view.simulated().trace.shape;
  const int64_t columns = shape.block.rank() > 1 ? shape.block.x : std::min<int64_t>(shape.block.x, kWarpSize);
  const auto threads = int64_t(shape.block.volume());
  const auto cell = view.canvas.zoomable_cells(
      "threads", area, columns, divide_up(threads, columns), [&](int64_t x, int64_t y) -> Colour {
        const int64_t warp = (y * columns + x) / kWarpSize;
        return y * columns + x >= threads      ? 0
               : warp == view.selection().warp ? view.theme.series(warp)
                                               : view.theme.faded(view.theme.series(warp));
      });
  if (!cell || cell->row * columns + cell->column >= threads) return;
  const int thread = int(cell->row * columns + cell->column);
  view.canvas.tooltip(describe_thread(shape, view.selection().block, thread));
  if (Canvas::clicked(area)) view.explorer.select_warp(view.selection().block, thread / kWarpSize);
}

}  // namespace

void draw_warps(const View& view, Rect area, const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  const uint64_t block = view.selection().block;
  std::vector<Canvas::Key> keys{{view.theme.series(block), "thread at work"}, {view.theme.empty, "touches no memory"}};
  if (view.selection().is_from_tile)
    keys = {{view.theme.series(block), "touches the tile"}, {view.theme.faded(view.theme.series(block)), "does not"}};
  if (side.trace.detail_of(block) == nullptr)
    keys = {{view.theme.faded(view.theme.series(block)), "not traced lane by lane"}};
  view.canvas.legend(area, keys);
  const auto blocks = float(shape.grid.volume());
  if (area.h / blocks - gap() >= std::max(em(0.75F), float(shape.warps_per_block()) * em(0.3F)))
    return draw_every_block(view, area, side);

  Rect grid = area.cut_left(area.w * 0.4F, em(0.8F));
  view.canvas.text(grid.cut_top(em(1.1F)), counted(shape.grid.volume(), "block"), {Face::small, view.theme.dim});
  draw_grid(view, grid, side);
  view.canvas.text(area.cut_top(em(1.1F), 3),
                   fmt::format("block {}  {}", shape.grid.name_of(block), sm_of(side, block)),
                   {Face::small, view.theme.dim});
  draw_block(view, area.cut_top(float(shape.warps_per_block()) * em(1.2F)).inset(2, 0), side, block);
}

void mapping_view(const View& view, Rect area) {
  const LaunchShape& shape = view.simulated().trace.shape;
  const Rect top = area.cut_top(area.h * 0.48F, gap());
  Rect beside;
  Rect inside = view.card(top.column(0, 3, gap()), "Grid", nullptr, &beside);
  const Side& side = view.chosen_side(beside);
  view.canvas.caption(inside,
                      fmt::format("A grid of {} has {}, a cell for each.", shape.grid.to_string(),
                                  counted(shape.grid.volume(), "block")),
                      {Face::small, view.theme.dim});
  draw_grid(view, inside, side);

  inside = view.card(top.column(1, 3, gap()), "Block " + shape.grid.name_of(view.selection().block));
  view.canvas.caption(inside,
                      fmt::format("Its {} threads, coloured by warp. Warps are cut from them with x counting fastest.",
                                  shape.block.to_string()),
                      {Face::small, view.theme.dim});
  draw_block_shape(view, inside);

  inside = view.card(top.column(2, 3, gap()), "Its warps");
  view.canvas.legend(
      inside, {{view.theme.series(view.selection().block), "thread at work"}, {view.theme.empty, "touches no memory"}});
  draw_block(view, inside.cut_top(float(shape.warps_per_block()) * em(1.4F)).inset(3, 3), side, view.selection().block);

  inside = view.card(area, "Buffers, coloured by", nullptr, &beside);
  view.canvas.tabs(beside, {"block", "warp", "lane"}, view.choices.colour_by);
  view.canvas.caption(inside,
                      side.trace.details.size() == shape.grid.volume()
                          ? "Click an element to find its thread."
                          : fmt::format("Click an element to find its thread. {} of {} traced lane by lane.",
                                        with_commas(side.trace.details.size()), counted(shape.grid.volume(), "block")),
                      {Face::small, view.theme.dim});
  view.canvas.legend(inside,
                     {{view.theme.orange, "the selected access"}, {view.theme.empty, "touched by no traced thread"}});
  const std::vector<app::Sides::Array>& arrays = view.explorer.threads()->arrays;
  for (size_t i = 0; i < arrays.size(); ++i)
    draw_buffer(view, inside.column(float(i), float(arrays.size()), em()), side, arrays[i], view.choices.colour_by);
}

}  // namespace warploom::ui
