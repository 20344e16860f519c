#include "app/ui/views/following.h"

#include <algorithm>

namespace warploom::ui {

analysis::Threads followed_threads(const View& view) {
  const auto all = int(view.simulated().trace.shape.block.volume());
  const int first = view.selection().warp * kWarpSize;
  if (view.choices.follows == Crew::block) return {0, all};
  if (view.choices.follows == Crew::warp) return {first, std::min(kWarpSize, all - first)};
  return {std::min(first + std::min(view.choices.lane, kWarpSize - 1), all - 1), 1};
}

Message name_followed(const View& view) {
  const LaunchShape& shape = view.simulated().trace.shape;
  if (view.choices.follows == Crew::block) return block_name(view.simulated(), view.selection().block);
  if (view.choices.follows == Crew::warp) return view.warp_name();
  return {"buffer_map.thread"_id,
          {{"thread", shape.block.name_of(followed_threads(view).first)},
           {"block", shape.grid.name_of(view.selection().block)}}};
}

void choose_followed(const View& view, Rect& area) {
  const auto button = [&](MessageId meaning, Icon icon) {
    return int(view.canvas.icon_button(area.cut_right(em(1.5F), em(0.2F)), meaning, icon));
  };
  const int forward = button("following.next"_id, Icon::forward);
  const int way = forward - button("following.previous"_id, Icon::back);
  const std::vector<Text> labels{"mapping_view.by_block"_id, "mapping_view.by_warp"_id, "following.thread"_id};
  Rect tabs = area.cut_right(view.canvas.width_of_tabs(labels), em(0.4F));
  auto chosen = size_t(view.choices.follows);
  if (view.canvas.tabs(tabs, labels, chosen)) view.choices.follows = Crew(chosen);
  if (way == 0) return;

  const LaunchShape& shape = view.simulated().trace.shape;
  const app::Selection before = view.selection();
  if (view.choices.follows == Crew::block)
    return view.explorer.select_warp((before.block + shape.grid.volume() + way) % shape.grid.volume(), before.warp);
  const auto all = int(shape.block.volume());
  const int thread = (followed_threads(view).first + all + way) % all;
  const int warps = shape.warps_per_block();
  if (view.choices.follows == Crew::thread) view.choices.lane = thread % kWarpSize;
  const int warp = view.choices.follows == Crew::thread ? thread / kWarpSize : (before.warp + warps + way) % warps;
  if (warp != before.warp) view.explorer.select_warp(before.block, warp);
}

analysis::Moment moment_on_show(const View& view) {
  const app::Selection& it = view.selection();
  return analysis::on_clock_of(*view.simulated().trace.detail_of(it.block), {it.block, it.warp, it.event, it.cycle});
}

}  // namespace warploom::ui
