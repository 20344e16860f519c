// One warp's lanes against time: who runs each line, who waits, and who has left.
#include "sim/analysis/divergence.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

Message state_of(const analysis::StoryRow& row, int lane) {
  return {has_lane(row.active, lane)    ? "divergence_view.lane_runs"_id
          : has_lane(row.waiting, lane) ? "divergence_view.lane_waits"_id
          : has_lane(row.masked, lane)  ? "divergence_view.lane_masked"_id
                                        : "divergence_view.lane_done"_id,
          {{"lane", lane}}};
}

void draw_row(const View& view, Rect area, const Side& side, const analysis::StoryRow& row, float label_width,
              bool is_selected) {
  const Theme& theme = view.theme;
  const WarpDetail& warp = *view.explorer.warp_in(side);
  const Event& event = warp.events[row.event];
  const LaneMask lanes = side.trace.shape.lanes_of_warp(view.selection().warp);
  const Rect whole = area;
  area = area.inset(3, 1);
  Rect label = area.cut_left(label_width, em(0.3F));
  view.canvas.text(label.cut_left(em(1.6F)), as_is(std::to_string(row.line)), {Face::small_mono, theme.dim});
  const Text action = row.repeats_loop ? "divergence_view.loop"_id : row.action;
  const bool has_room = label.w > em(11);
  if (has_room) view.canvas.text(label.cut_right(em(4.2F)), action, {Face::small_mono, theme.dim, Align::right});
  view.canvas.text(label, has_room || action.empty() ? as_is(view.source_text(side, event.instruction)) : action,
                   {Face::small_mono});
  const auto cell =
      view.canvas.cells({area.x, area.y + 1, area.w, area.h}, kWarpSize, 1, [&](int64_t lane, int64_t) -> Colour {
        if (has_lane(row.active, int(lane))) return theme.blue;
        if (has_lane(row.waiting, int(lane))) return mix(theme.panel, theme.red, 0.7F);
        return has_lane(row.masked, int(lane)) ? theme.faded(theme.blue) : has_lane(lanes, int(lane)) ? theme.empty : 0;
      });
  if (is_selected) view.canvas.mark_selected(whole.inset(1, 0.5F));
  if (Canvas::clicked(whole)) view.explorer.select_event(side, row.event);
  if (!cell) return;
  const int lane = int(cell->column);
  Message instruction = Message::as_is(side.kernel()->module->spelling(event.instruction));
  if (event.values != Event::kNone && has_lane(event.executed, lane))
    instruction = {"divergence_view.gives"_id,
                   {{"instruction", instruction}, {"value", lane_value(side, warp, event, lane)}}};
  view.canvas.tooltip(joined("text.lines"_id, std::array{state_of(row, lane), instruction}));
}

void draw_branch_costs(const View& view, Rect area) {
  const Side& side = view.simulated();
  const Kernel& kernel = *side.kernel();
  // An unrolled loop has many branches on one line.
  struct Cost {
    int line;
    bool only_masks;
    uint64_t times = 0;
    double lost = 0;
  };
  std::vector<Cost> costs;
  for (const auto& [branch, lost] : analysis::divergence_costs(kernel, side.trace)) {
    const Cost own{kernel.instruction(branch).source.line, kernel.lowering[branch].predicated};
    auto it = std::ranges::find_if(
        costs, [&](const Cost& other) { return other.line == own.line && other.only_masks == own.only_masks; });
    if (it == costs.end()) it = costs.insert(it, own);
    it->times += side.trace.totals[branch].splits;
    it->lost += lost;
  }
  if (costs.empty()) return view.message(area, "divergence_view.no_splits"_id);
  std::ranges::stable_sort(costs, std::greater(), &Cost::lost);
  const auto all = double(analysis::counters_of(kernel, side.trace)->warp_instructions);
  Canvas::list("branches", area, costs.size(), em(1.4F), std::nullopt, [&](size_t index, Rect row) {
    const auto [line, only_masks, times, lost] = costs[index];
    if (Canvas::clicked(row)) view.explorer.select_line(line);
    view.canvas.text(row.cut_left(em(3.6F)), {"text.line"_id, {{"line", line}}}, {Face::small});
    view.canvas.text(row.cut_left(em(9)),
                     {only_masks ? "divergence_view.masks"_id : "divergence_view.splits"_id, {{"times", times}}},
                     {Face::small, view.theme.dim});
    view.canvas.text(row.cut_right(em(7.5F), em(0.4F)), {"divergence_view.lost"_id, {{"percent", 100 * lost / all}}},
                     {Face::small, view.theme.dim, Align::right});
    Canvas::fill(row.inset(0, em(0.45F)), view.theme.empty, 2);
    Canvas::fill(row.cut_left(row.w * float(lost / all)).inset(0, em(0.45F)), view.theme.red, 2);
  });
}

}  // namespace

void draw_story(const View& view, Rect area, const Side& side) {
  const Theme& theme = view.theme;
  const analysis::Story& story = view.explorer.story(side);
  if (story.rows.empty()) return view.explain_no_detail(area, side);
  const bool is_cut = !side.trace.detail_of(view.selection().block)->complete;
  view.canvas.caption(area, sentences({is_cut ? "divergence_view.cut"_id : Message(), story.summary}),
                      {Face::small, theme.dim});
  const auto has = [&](LaneMask analysis::StoryRow::* lanes) {
    return std::ranges::any_of(story.rows, [&](const auto& row) { return row.*lanes != 0; });
  };
  const bool is_large = area.h > em(20);
  std::vector<Canvas::Key> keys{{theme.blue, "divergence_view.runs"_id}};
  if (is_large || has(&analysis::StoryRow::waiting))
    keys.emplace_back(mix(theme.panel, theme.red, 0.7F), "divergence_view.waits"_id);
  if (is_large || has(&analysis::StoryRow::masked)) keys.emplace_back(theme.faded(theme.blue), "views.masked"_id);
  keys.emplace_back(theme.empty, "divergence_view.has_left"_id);
  view.canvas.legend(area, keys);

  const float label_width = is_large ? area.w * 0.48F : std::max(em(5.5F), area.w * 0.27F);
  Rect top = area.cut_top(em(1), 1);
  view.canvas.text(
      top.cut_left(std::max(label_width + em(0.5F), view.canvas.width_of(view.warp_name(), Face::small) + em(0.4F))),
      view.warp_name(), {Face::small, theme.selection});
  view.canvas.text(top, "divergence_view.lanes"_id, {Face::small, theme.dim, Align::right});
  const int event = view.explorer.event_in(side);
  const std::optional<size_t> selected = event < 0 ? std::nullopt : std::optional(story.row_of(event));
  const float wanted = std::clamp(area.h / float(story.rows.size()), em(0.95F), em(2.2F));
  const float height = std::floor(area.h / std::max(std::floor(area.h / wanted + 0.01F), 1.0F));
  area.h = height * std::floor(area.h / std::max(height, 1.0F));
  Canvas::list("story", area, story.rows.size(), height, selected, [&](size_t row, const Rect& place) {
    view.canvas.name(fmt::format("{} row {}", name_of(side), row), place);
    draw_row(view, place, side, story.rows[row], label_width, row == selected);
  });
}

void divergence_view(const View& view, Rect area) {
  const Rect whole = area;
  const Rect bottom = area.cut_bottom(em(8.5F), gap());
  std::vector<Picture> pictures = view.both_sides(area, "views.simulated_title"_id, draw_story);
  pictures.push_back({"costs", "divergence_view.costs"_id, bottom.column(0, 2, gap()),
                      [&](Rect inside, Rect) { draw_branch_costs(view, inside); }});
  pictures.push_back({"lanes", "views.lane_values"_id, bottom.column(1, 2, gap()),
                      [&](Rect inside, Rect) { draw_lane_values(view, inside); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
