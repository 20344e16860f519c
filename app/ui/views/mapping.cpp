// Grid, block, warp and lane: which threads there are, and which of them have work.
#include <cmath>

#include "app/ui/views/view.h"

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

// A row of 32 lanes for each of the block's warps.
void draw_block(const View& view, const Rect& area, const Side& side, uint64_t block) {
  const LaunchShape& shape = side.trace.shape;
  const int warps = shape.warps_per_block();
  const Colour own = view.colour_of_block(side, block);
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

// Where the members of a grid or a block are drawn. A long row is folded, and layers in z stand side by side.
class Layout {
 public:
  Layout(const Dim3& size, int64_t longest_row)
      : size_(size), row_(size.rank() > 1 ? size.x : std::min<int64_t>(size.x, longest_row)) {}

  int64_t columns() const { return (row_ + 1) * size_.z - 1; }
  int64_t rows() const { return divide_up(layer(), row_); }
  Cell cell_of(int64_t index) const { return {index / layer() * (row_ + 1) + index % row_, index % layer() / row_}; }
  std::optional<int64_t> index_at(const Cell& cell) const {
    const int64_t x = cell.column % (row_ + 1);
    const int64_t in_layer = cell.row * row_ + x;
    return x < row_ && in_layer < layer() ? std::optional(cell.column / (row_ + 1) * layer() + in_layer) : std::nullopt;
  }

 private:
  int64_t layer() const { return int64_t{size_.x} * size_.y; }

  Dim3 size_;
  int64_t row_;
};

void draw_grid(const View& view, const Rect& area, const Side& side) {
  constexpr int64_t kShortestFold = 16;
  const Dim3& grid = side.trace.shape.grid;
  const auto filling = uint64_t(std::sqrt(double(grid.x) * area.w / std::max(area.h, 1.0F) / 2)) + 1;
  const Layout layout(grid, std::max<int64_t>(std::bit_ceil(filling), kShortestFold));
  const auto colour_of = [&](int64_t x, int64_t y) {
    const std::optional<int64_t> block = layout.index_at({x, y});
    return block ? view.colour_of_block(side, *block) : 0;
  };
  const auto cell = view.canvas.zoomable_cells("grid", area.inset(2), layout.columns(), layout.rows(), colour_of,
                                               layout.cell_of(int64_t(view.selection().block)));
  const std::optional<int64_t> block = cell ? layout.index_at(*cell) : std::nullopt;
  if (!block) return;
  view.canvas.tooltip(
      {"mapping_view.block_in_grid"_id, {{"block", grid.name_of(*block)}, {"sm", sm_of(side, *block)}}});
  if (Canvas::clicked(area)) view.explorer.select_warp(*block, view.selection().warp);
}

// The block's threads as the program indexes them, coloured by warp.
void draw_block_shape(const View& view, const Rect& area) {
  const LaunchShape& shape = view.simulated().trace.shape;
  const Layout layout(shape.block, kWarpSize);
  const auto cell =
      view.canvas.zoomable_cells("threads", area, layout.columns(), layout.rows(), [&](int64_t x, int64_t y) -> Colour {
        const std::optional<int64_t> thread = layout.index_at({x, y});
        if (!thread) return 0;
        const Colour colour = view.theme.series(*thread / kWarpSize);
        return *thread / kWarpSize == view.selection().warp ? colour : view.theme.faded(colour);
      });
  const std::optional<int64_t> thread = cell ? layout.index_at(*cell) : std::nullopt;
  if (!thread) return;
  view.canvas.tooltip(describe_thread(shape, view.selection().block, int(*thread)));
  if (Canvas::clicked(area)) view.explorer.select_warp(view.selection().block, int(*thread / kWarpSize));
}

}  // namespace

void draw_warps(const View& view, Rect area, const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  const uint64_t block = view.selection().block;
  std::vector<Canvas::Key> keys{{view.colour_of_block(side, block), "mapping_view.at_work"_id},
                                {view.theme.empty, "mapping_view.no_memory"_id}};
  if (view.selection().is_from_tile)
    keys = {{view.colour_of_block(side, block), "mapping_view.on_tile"_id},
            {view.theme.faded(view.colour_of_block(side, block)), "mapping_view.off_tile"_id}};
  if (side.trace.detail_of(block) == nullptr)
    keys = {{view.theme.faded(view.colour_of_block(side, block)), "views.not_by_lane"_id}};
  view.canvas.legend(area, keys);
  const auto blocks = float(shape.grid.volume());
  if (area.h / blocks - gap() >= std::max(em(0.75F), float(shape.warps_per_block()) * em(0.3F)))
    return draw_every_block(view, area, side);

  Rect grid = area.cut_left(area.w * 0.4F, em(0.8F));
  view.canvas.text(grid.cut_top(em(1.1F), 3), {"mapping_view.blocks"_id, {{"blocks", shape.grid.volume()}}},
                   {Face::small, view.theme.dim});
  draw_grid(view, grid, side);
  view.canvas.text(area.cut_top(em(1.1F), 3),
                   {"mapping_view.block_on_sm"_id, {{"block", shape.grid.name_of(block)}, {"sm", sm_of(side, block)}}},
                   {Face::small, view.theme.dim});
  draw_block(view, area.cut_top(float(shape.warps_per_block()) * em(1.2F)).inset(2, 0), side, block);
}

void mapping_view(const View& view, Rect area) {
  const LaunchShape& shape = view.simulated().trace.shape;
  const std::vector<app::Sides::Array>& arrays = view.explorer.threads()->arrays;
  const Rect top = area.cut_top(area.h * (arrays.empty() ? 1 : 0.48F), gap());
  Rect beside;
  Rect inside = view.card(top.column(0, 3, gap()), "mapping_view.grid"_id, {}, &beside);
  const Side& side = view.chosen_side(beside);
  view.canvas.caption(inside,
                      {shape.grid.rank() == 1 ? "mapping_view.row_of_blocks"_id : "mapping_view.grid_of_blocks"_id,
                       {{"grid", shape.grid.to_string()}, {"blocks", shape.grid.volume()}}},
                      {Face::small, view.theme.dim});
  draw_grid(view, inside, side);

  inside = view.card(top.column(1, 3, gap()),
                     {"mapping_view.block_title"_id, {{"block", shape.grid.name_of(view.selection().block)}}});
  view.canvas.caption(inside, {"mapping_view.threads"_id, {{"size", shape.block.to_string()}}},
                      {Face::small, view.theme.dim});
  draw_block_shape(view, inside);

  inside = view.card(top.column(2, 3, gap()), "mapping_view.warps"_id);
  view.canvas.legend(inside, {{view.colour_of_block(side, view.selection().block), "mapping_view.at_work"_id},
                              {view.theme.empty, "mapping_view.no_memory"_id}});
  draw_block(view, inside.cut_top(float(shape.warps_per_block()) * em(1.4F)).inset(3, 3), side, view.selection().block);

  if (arrays.empty()) return;
  inside = view.card(area, "mapping_view.buffers"_id, {}, &beside);
  view.canvas.tabs(beside, {"mapping_view.by_block"_id, "mapping_view.by_warp"_id, "mapping_view.by_lane"_id},
                   view.choices.colour_by);
  view.canvas.caption(
      inside,
      {side.trace.details.size() == shape.grid.volume() ? "mapping_view.click"_id : "mapping_view.click_some"_id,
       {{"traced", side.trace.details.size()}, {"blocks", shape.grid.volume()}}},
      {Face::small, view.theme.dim});
  view.canvas.legend(
      inside, {{view.theme.orange, "views.selected_access"_id}, {view.theme.empty, "mapping_view.untouched"_id}});
  for (size_t i = 0; i < arrays.size(); ++i)
    draw_buffer(view, inside.column(float(i), float(arrays.size()), em()), side, arrays[i], view.choices.colour_by);
}

}  // namespace warploom::ui
