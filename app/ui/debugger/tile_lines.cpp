// The Debug view of a tile kernel: one line at a time, with the tiles that it makes.
#include "app/ui/debugger/debugger.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostTilesInSight = 4;

std::vector<debug::TilePass> passes_on_show(const View& view) {
  const BlockDetail* block = view.explorer.tile_block();
  return block != nullptr ? debug::passes_in(block->tile_events) : std::vector<debug::TilePass>();
}

int64_t pass_on_show(const View& view, const std::vector<debug::TilePass>& passes) {
  return std::max<int64_t>(
      std::ranges::upper_bound(passes, view.selection().tile_event, {}, &debug::TilePass::first) - passes.begin() - 1,
      0);
}

}  // namespace

void step_tile_lines(const View& view, int way) {
  const std::vector<debug::TilePass> passes = passes_on_show(view);
  if (way == 0 || passes.empty()) return;
  const int64_t pass = std::clamp<int64_t>(pass_on_show(view, passes) + way, 0, std::ssize(passes) - 1);
  view.explorer.select_tile(view.selection().tile_block, passes[pass].end - 1);
}

void draw_tile_lines(const View& view, Rect area) {
  const std::vector<debug::TilePass> passes = passes_on_show(view);
  if (passes.empty()) return view.explain_no_detail(area, *view.explorer.tiles());
  const int64_t index = pass_on_show(view, passes);
  const debug::TilePass& pass = passes[index];
  const uint64_t block = view.selection().tile_block;
  const std::span tiles = std::span(view.explorer.tile_block()->tile_events).subspan(pass.first, pass.end - pass.first);
  const auto count =
      std::count_if(passes.begin(), passes.begin() + index + 1, [&](const auto& it) { return it.line == pass.line; });

  Rect row =
      view.card(area.cut_top(em(4.6F), gap()), {"debug.tiles_of_line"_id, {{"line", pass.line}, {"pass", count}}})
          .cut_top(em(1.8F));
  const int way =
      two_ways(view, row, "debug.tile_line"_id, "stride.over_back"_id, "stride.over_on"_id, view.theme.accent);
  const int blocks =
      two_ways(view, row, block_name(*view.explorer.tiles(), block), "debug.block_back"_id, "debug.block_on"_id);
  const float height = area.h / float(std::min(tiles.size(), kMostTilesInSight));
  Canvas::list("tiles of the line", area, tiles.size(), height, std::nullopt, [&](size_t at, Rect whole) {
    whole.cut_bottom(gap());
    Canvas::fill(whole, view.theme.panel, em(0.4F));
    view.canvas.name(fmt::format("line {} tile {}", pass.line, at), whole);
    draw_tile_values(view, whole.inset(em(0.7F), em(0.5F)), tiles[at]);
  });
  step_tile_lines(view, way);
  if (blocks != 0 && (block > 0 || blocks > 0)) view.explorer.select_tile(block + blocks, view.selection().tile_event);
}

}  // namespace warploom::ui
