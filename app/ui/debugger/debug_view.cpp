// The Debug view's layout, and the buttons and keys that move through a kernel.
#include "app/ui/debugger/debugger.h"
#include "app/ui/panels/panels.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

using debug::Stride;

struct StrideButtons {
  std::optional<Stride> stride;  // none runs to a breakpoint
  MessageId label;
  MessageId back;
  MessageId on;
};

constexpr auto kStrides = std::to_array<StrideButtons>({
    {Stride::over, "stride.over"_id, "stride.over_back"_id, "stride.over_on"_id},
    {Stride::into, "stride.into"_id, "stride.into_back"_id, "stride.into_on"_id},
    {Stride::out, "stride.out"_id, "stride.out_back"_id, "stride.out_on"_id},
    {Stride::round, "stride.round"_id, "stride.round_back"_id, "stride.round_on"_id},
    {Stride::barrier, "stride.barrier"_id, "stride.barrier_back"_id, "stride.barrier_on"_id},
    {std::nullopt, "stride.trap"_id, "stride.trap_back"_id, "stride.trap_on"_id},
});

const LaunchShape& debugged_shape(const View& view) { return view.explorer.run().main.simulated->trace.shape; }

void draw_strides(const View& view, Rect row) {
  app::Debugging& debugging = view.session.debugging();
  for (const auto& [stride, label, back, on] : kStrides) {
    const int way = two_ways(view, row, label, back, on, stride == Stride::over ? view.theme.accent : 0);
    if (way != 0) stride ? debugging.step(*stride, way) : debugging.run_to_trap(way);
  }
}

void go_to_next_warp(const View& view, const debug::Sight& sight, int way) {
  const int64_t warps = debugged_shape(view).warps_per_block();
  const int64_t warp = std::clamp<int64_t>(int64_t(sight.position.block) * warps + sight.warp + way, 0,
                                           int64_t(debugged_shape(view).grid.volume()) * warps - 1);
  view.session.debugging().go_to_warp(warp / warps, int(warp % warps));
}

// Takes "12" or "3, 1".
void draw_block_field(const View& view, const Rect& area, const debug::Sight& sight) {
  std::string text;
  if (!view.canvas.entry(area, "block number", "debug.block_hint"_id, text)) return;
  const Dim3& grid = debugged_shape(view).grid;
  std::erase(text, '(');
  std::array<uint32_t, 3> place{};
  const std::vector<std::string_view> parts = split(text, ',');
  for (size_t axis = 0; axis < std::min(parts.size(), place.size()); ++axis)
    place[axis] = std::min<uint64_t>(std::strtoull(std::string(parts[axis]).c_str(), nullptr, 10), grid[int(axis)] - 1);
  view.session.debugging().go_to_warp(grid.number_of({place[0], place[1], place[2]}), sight.warp);
}

void draw_place(const View& view, Rect row, const debug::Sight& sight) {
  const LaunchShape& shape = debugged_shape(view);
  const Message line("debug.before_line"_id, {{"line", sight.calls.front().line}});
  const Text moment = sight.round == 0 ? line : Message("why.in_round"_id, {{"where", line}, {"round", sight.round}});
  view.canvas.text(row.cut_left(std::max(view.canvas.width_of(moment, Face::bold) + 1, em(14)), em()), moment,
                   {Face::bold});
  if (shape.grid.volume() > 1) {
    draw_block_field(view, row.cut_right(em(8)), sight);
    const int way = two_ways(view, row, {"views.block"_id, {{"block", shape.grid.name_of(sight.position.block)}}},
                             "debug.block_back"_id, "debug.block_on"_id);
    if (way != 0 && sight.position.block + way < shape.grid.volume())
      view.session.debugging().go_to_warp(sight.position.block + way, sight.warp);
  }
  if (shape.warps_per_block() > 1) {
    if (const int way =
            two_ways(view, row, {"debug.warp"_id, {{"warp", sight.warp}}}, "debug.warp_back"_id, "debug.warp_on"_id))
      go_to_next_warp(view, sight, way);
  }
}

void draw_controls(const View& view, Rect& area, const debug::Sight& sight) {
  const Message notice = sentences({view.session.debugging().problem(), view.session.debugging().notice()});
  const Message words = notice.empty() ? "debug.hint"_id : notice;
  const float height = std::clamp(view.canvas.height_of(words, area.w - em(1.4F), Face::small) + 1, em(1.2F), em(5));
  Rect inside = area.cut_top(em(5.2F) + height, gap());
  Canvas::fill(inside, view.theme.panel, em(0.4F));
  inside = inside.inset(em(0.7F), em(0.45F));
  draw_strides(view, inside.cut_top(em(1.8F), em(0.4F)));
  draw_place(view, inside.cut_top(em(1.7F), em(0.3F)), sight);
  view.canvas.paragraph(inside, words, {Face::small, notice.empty() ? view.theme.dim : view.theme.orange});
}

}  // namespace

int two_ways(const View& view, Rect& row, const Text& label, const Text& back, const Text& on, Colour colour) {
  const int backwards = int(view.canvas.icon_button(row.cut_left(em(1.7F), em(0.3F)), back, Icon::back));
  view.canvas.text(row.cut_left(view.canvas.width_of(label) + 1, em(0.3F)), label);
  return int(view.canvas.icon_button(row.cut_left(em(1.7F), em(1.1F)), on, Icon::forward, colour)) - backwards;
}

bool is_debugging(const View& view) {
  return view.choices.view == ViewKind::debug && !view.is_veiled &&
         view.explorer.run().tiles() != &view.explorer.run().main;
}

bool handle_debugging_keys(const View& view) {
  if (view.choices.view != ViewKind::debug || view.is_veiled) return false;
  const auto way_of = [](ImGuiKey back, ImGuiKey on) {
    return int(ImGui::IsKeyPressed(on)) - int(ImGui::IsKeyPressed(back));
  };
  const ImGuiIO& io = ImGui::GetIO();
  const int sideways = way_of(ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
  if (!is_debugging(view)) {
    step_tile_lines(view, sideways + kAllTheWay * way_of(ImGuiKey_Home, ImGuiKey_End));
    return true;
  }
  app::Debugging& debugging = view.session.debugging();
  const debug::Sight* sight = debugging.sight();
  if (sight == nullptr) return true;
  if (sideways != 0) debugging.step(io.KeyShift ? Stride::into : io.KeyAlt ? Stride::out : Stride::over, sideways);
  if (const int way = way_of(ImGuiKey_Home, ImGuiKey_End)) debugging.step(Stride::all_the_way, way);
  if (const int way = way_of(ImGuiKey_UpArrow, ImGuiKey_DownArrow)) go_to_next_warp(view, *sight, way);
  if (ImGui::IsKeyPressed(ImGuiKey_F8)) debugging.run_to_trap(io.KeyShift ? -1 : 1);
  return true;
}

void show_in_debugger(const View& view, const Finding& finding) {
  const app::Sides& main = view.explorer.run().main;
  app::Debugging& debugging = view.session.debugging();
  view.choices.view = ViewKind::debug;
  view.choices.source_tab = view.choices.source_tab == SourceTab::edit ? SourceTab::edit : SourceTab::cuda;
  if (finding.kind == FindingKind::wrong_output) {
    const size_t buffer =
        std::ranges::find(main.arrays, finding.buffer, &app::Sides::Array::name) - main.arrays.begin();
    view.choices.element = {buffer, uint64_t(finding.index.value_or(0))};
    if (!is_debugging(view)) view.choices.view = ViewKind::output;
    return debugging.ask(buffer, finding.index.value_or(0), true);
  }
  if (!is_debugging(view)) return view.explorer.select_finding(finding);
  const std::vector<Region>& regions = main.simulated->trace.regions;
  const auto region = std::ranges::find(regions, finding.buffer, &Region::name);
  debugging.go_to(finding, region != regions.end() ? region->element_bytes : 1);
}

void debug_view(const View& view, Rect area) {
  if (view.explorer.run().tiles() == &view.explorer.run().main) return draw_tile_lines(view, area);
  app::Debugging& debugging = view.session.debugging();
  const debug::Sight* sight = debugging.sight();
  if (sight == nullptr)
    return view.message(area, debugging.problem().empty() ? "debug.starting"_id : debugging.problem());
  draw_controls(view, area, *sight);
  const debug::History* history = debugging.history();
  Rect side = area.cut_right(area.w * (history != nullptr ? 0.46F : 0.34F), gap());
  draw_variables(view, area, *sight);
  draw_calls(view, side, *sight);
  draw_traps(view, side);
  if (history != nullptr)
    draw_history(view, side.cut_bottom(side.h * (sight->memory.empty() ? 1 : 0.58F), gap()), *history);
  if (!sight->memory.empty()) draw_shared_variables(view, side, *sight);
}

}  // namespace warploom::ui
