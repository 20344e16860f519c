#include <cmath>

#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

constexpr double kSecondsToPlay = 8;

bool is_timed(const View& view) { return view.simulated().trace.run_of(view.selection().block, 0) != nullptr; }

// What playing covers: the selected block's cycles, or on the chip view the whole launch's. A block that was not timed
// is played by the instructions of its selected warp.
std::pair<double, double> range_of(const View& view) {
  const Trace& trace = view.simulated().trace;
  const size_t warps = trace.shape.warps_per_block();
  const WarpDetail* warp = view.explorer.warp_in(view.simulated());
  if (!is_timed(view)) return {0, warp != nullptr ? double(warp->events.size() - 1) : 0};
  const auto runs = view.choices.view == ViewKind::chip
                        ? std::span(trace.warp_runs)
                        : std::span(trace.warp_runs).subspan(view.selection().block * warps, warps);
  return {std::ranges::min(runs, {}, &WarpRun::start).start, std::ranges::max(runs, {}, &WarpRun::end).end};
}

double position_of(const View& view) { return is_timed(view) ? view.selection().cycle : view.selection().event; }

void go_to(const View& view, double position) {
  is_timed(view) ? view.explorer.select_cycle(position) : view.explorer.select_event(view.simulated(), int(position));
}

Text cycle_of(const View& view) {
  return is_timed(view) ? Text("playback.cycle"_id, {{"cycle", uint64_t(view.selection().cycle)}}) : Text();
}

void play_on(const View& view, Playback& playback) {
  const auto [start, end] = range_of(view);
  const double step = (end - start) * playback.speed * std::min(ImGui::GetIO().DeltaTime, 0.1F) / kSecondsToPlay;
  const double position = std::clamp(position_of(view) + playback.left_over + step, start, end);
  go_to(view, position);
  playback.left_over = position - position_of(view);
  playback.is_playing = position < end;
}

// For Present mode, where the timeline would be a second picture.
void draw_progress_bar(const View& view, Rect area) {
  const auto [start, end] = range_of(view);
  if (end <= start) return;
  view.canvas.text(area.cut_right(em(9)), cycle_of(view), {Face::mono, 0, Align::right});
  view.canvas.name("timeline", area);
  if (Canvas::hovered(area) && ImGui::IsMouseDown(ImGuiMouseButton_Left))
    go_to(view, std::round(start + (end - start) * (ImGui::GetMousePos().x - area.x) / area.w));
  Rect bar = area.inset(0, area.h / 2 - em(0.2F));
  Canvas::fill(bar, view.theme.empty, em(0.2F));
  Canvas::fill(bar.cut_left(bar.w * float((position_of(view) - start) / (end - start))), view.theme.selection,
               em(0.2F));
}

}  // namespace

void toggle_playing(const View& view, Playback& playback) {
  if (view.explorer.threads() == nullptr) return;
  playback.is_playing = !playback.is_playing;
  if (const auto [start, end] = range_of(view); playback.is_playing && position_of(view) >= end - 1) go_to(view, start);
}

void playback_panel(const View& view, Rect area, Playback& playback) {
  Canvas& canvas = view.canvas;
  Canvas::fill(area, view.theme.panel, em(0.4F));
  area = area.inset(em(0.7F), em(0.35F));
  if (view.explorer.threads() != nullptr && !view.is_presenting) {
    std::vector<Canvas::Key> keys = stall_keys(view, {view.selection().block});
    if (view.measured() != nullptr) keys.emplace_back(view.theme.unexplained(), "views.on_the_gpu"_id);
    canvas.legend(area, keys);
  }
  Rect left = area.cut_left(em(18.5F), em(0.6F));
  Rect buttons = left.cut_top(em(1.9F), em(0.3F));
  const auto next_button = [&](float width) { return buttons.cut_left(em(width), em(0.3F)); };
  if (canvas.icon_button(next_button(2.2F), "playback.start"_id, Icon::first))
    view.explorer.step_instructions(-kAllTheWay);
  if (canvas.icon_button(next_button(2.2F), "playback.back"_id, Icon::back)) view.explorer.step_lines(-1);
  if (canvas.icon_button(next_button(3.2F), "playback.play"_id, playback.is_playing ? Icon::pause : Icon::play,
                         view.theme.accent))
    toggle_playing(view, playback);
  if (canvas.icon_button(next_button(2.2F), "playback.on"_id, Icon::forward)) view.explorer.step_lines(1);
  if (canvas.icon_button(next_button(2.2F), "playback.end"_id, Icon::last)) view.explorer.step_instructions(kAllTheWay);
  if (view.explorer.threads() == nullptr) return view.message(area, "playback.no_threads"_id);
  if (canvas.button(next_button(3.2F), as_is(fmt::format("{:g}×", playback.speed))))
    playback.speed = playback.speed >= 4 ? 0.25 : playback.speed * 2;

  if (playback.is_playing) play_on(view, playback);
  if (view.is_presenting) return draw_progress_bar(view, area);
  Rect title = left.cut_top(em(1.4F));
  const Text cycle = cycle_of(view);
  canvas.text(title.cut_right(canvas.width_of(cycle, Face::mono) + em(0.5F)), cycle, {Face::mono});
  canvas.text(title, {"playback.title"_id, {{"block", block_name(view.simulated(), view.selection().block)}}},
              {Face::bold});
  draw_spans(view, area, {view.selection().block}, {view.selection().block});
}

}  // namespace warploom::ui
