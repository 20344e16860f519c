// Warps against time, coloured by what each waits for.
#include <cmath>

#include "app/ui/views/stages.h"
#include "sim/core/text.h"
#include "sim/device/occupancy.h"

namespace warploom::ui {
namespace {

using Role = analysis::Pipeline::Role;

struct Track {
  const Side* side;
  uint64_t block;
  int warp;
  const WarpRun* run;
};

// The model and the GPU put a block on different SMs at different times, so the measured warps are
// moved to start when the simulated block issues its first instruction, which is where a probe first reads the clock.
struct Axis {
  Rect area;
  double first = 0;
  double last = 1;
  double measured_shift = 0;

  float x_of(double cycle) const { return area.x + float((cycle - first) / (last - first)) * area.w; }
  double cycle_at(float x) const { return first + (x - area.x) / area.w * (last - first); }
};

std::vector<Track> tracks_of(const Side& side, const std::vector<uint64_t>& blocks) {
  std::vector<Track> tracks;
  for (const uint64_t block : blocks) {
    for (int warp = 0; warp < side.trace.shape.warps_per_block(); ++warp) {
      if (const WarpRun* run = side.trace.run_of(block, warp)) tracks.push_back({&side, block, warp, run});
    }
  }
  return tracks;
}

double start_of(const std::vector<Track>& tracks) {
  return tracks.empty() ? 0 : std::ranges::min(tracks, {}, [](const Track& it) { return it.run->start; }).run->start;
}

// A span that is under a pixel wide stands for all others in that pixel, so the cost follows pixels and not events.
void draw_track(const View& view, const Rect& area, const Axis& axis, const Track& track) {
  const WarpDetail* detail = track.side->trace.detail_of(track.block, track.warp);
  const double shift = is_measured(*track.side) ? axis.measured_shift : 0;
  const auto bar = [&](double start, double end) {
    return Rect{axis.x_of(start + shift), area.y, std::max(axis.x_of(end) - axis.x_of(start), 1.0F), area.h};
  };
  const Rect whole = bar(track.run->start, track.run->end);
  Canvas::fill(whole, is_measured(*track.side) ? view.theme.unexplained() : view.theme.empty);
  std::vector<Message> pointed_at;
  const std::span<const Span> spans = detail != nullptr ? std::span(detail->spans) : std::span<const Span>();
  for (auto span = spans.begin(); span != spans.end();) {
    const Rect place = bar(span->start, span->end);
    Canvas::fill(place, colour_of(view.theme, *span));
    if (Canvas::hovered(place)) {
      pointed_at.push_back({"timeline_view.span"_id,
                            {{"cycles", span->end - span->start},
                             {"stall", words_for(*span)},
                             {"line", track.side->kernel()->instruction(span->instruction).source.line}}});
      if (span->ended_by != 0) pointed_at.push_back({"stages_view.ended_by"_id, {{"warp", span->ended_by - 1}}});
    }
    span = std::ranges::upper_bound(span + 1, spans.end(), axis.cycle_at(place.right()) + 0.01, {}, &Span::end);
  }
  if (!Canvas::hovered(whole)) return;
  const Message warp("timeline_view.warp"_id, {{"block", track.side->trace.shape.grid.name_of(track.block)},
                                               {"warp", track.warp},
                                               {"side", side_label(*track.side)},
                                               {"cycles", track.run->end - track.run->start},
                                               {"sm", track.run->sm}});
  pointed_at.insert(pointed_at.begin(), warp);
  view.canvas.tooltip(joined("text.lines"_id, pointed_at));
}

Message label_of(const Track& track, bool names_block, bool names_warp, Role role) {
  Message label("timeline_view.track"_id,
                {{"side", is_measured(*track.side) ? "timeline_view.gpu"_id : "timeline_view.sim"_id},
                 {"place", (names_block ? fmt::format(" b{}", track.block) : "") +
                               (names_warp ? fmt::format(" w{}", track.warp) : "")}});
  if (role == Role::ordinary) return label;
  return {role == Role::producer ? "stages_view.producer"_id : "stages_view.consumer"_id, {{"warp", label}}};
}

void draw_ticks(const View& view, const Rect& area, const Axis& axis) {
  const double rough = (axis.last - axis.first) / std::max(area.w / em(6), 1.0F);
  const double power = std::pow(10, std::floor(std::log10(std::max(rough, 1.0))));
  const auto step = int64_t(power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2));
  for (int64_t cycle = round_up(int64_t(axis.first), step); axis.x_of(double(cycle)) < area.right() - em(2);
       cycle += step) {
    const float x = axis.x_of(double(cycle));
    Canvas::line({x, area.y + em(0.2F)}, {x, axis.area.bottom()}, view.theme.control);
    view.canvas.text({x + 3, area.y, em(6), area.h}, as_is(with_commas(cycle)), {Face::small, view.theme.dim});
  }
}

// A block, and those that share its SM while it runs.
std::vector<uint64_t> sm_mates(const Trace& trace, uint64_t selected) {
  const WarpRun* own = trace.run_of(selected, 0);
  std::vector<uint64_t> blocks;
  for (uint64_t block = 0; own != nullptr && trace.run_of(block, 0) != nullptr; ++block) {
    const WarpRun& run = *trace.run_of(block, 0);
    if (run.sm == own->sm && (block == selected || (run.start < own->end && run.end > own->start)))
      blocks.push_back(block);
  }
  return blocks;
}

// A warp stays with one scheduler, so only the others of that scheduler can fill its waits.
Message describe_hiding(const Trace& trace, const std::vector<uint64_t>& blocks) {
  std::array<int, kSchedulers> warps{};
  for (const uint64_t block : blocks) {
    for (int warp = 0; warp < trace.shape.warps_per_block(); ++warp)
      ++warps[trace.run_of(block, warp)->slot % kSchedulers];
  }
  if (blocks.empty()) return {};
  if (std::ranges::max(warps) > 1) return "timeline_view.hiding"_id;
  return std::ranges::count(warps, 1) == 1 ? "timeline_view.alone"_id : "timeline_view.one_each"_id;
}

// The measured warps start where the simulated ones issue their first instruction.
Axis axis_for(const View& view, const std::vector<Track>& simulated, const std::vector<Track>& measured) {
  const double start_up =
      simulated.empty() ? 0 : double(view.simulated().trace.as_probed.value_or(ProbedCycles()).start_up);
  Axis axis{.first = start_of(simulated), .measured_shift = start_of(simulated) + start_up - start_of(measured)};
  axis.last = std::max(axis.last, axis.first + 1);
  for (const Track& track : simulated) axis.last = std::max<double>(axis.last, track.run->end);
  for (const Track& track : measured) axis.last = std::max(axis.last, track.run->end + axis.measured_shift);
  return axis;
}

// The line at the selected cycle, which a drag moves.
void draw_cursor(const View& view, const Axis& axis, float top) {
  const Rect area = axis.area;
  if (Canvas::hovered(area) && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      area.contains(ImGui::GetIO().MouseClickedPos[0])) {
    view.explorer.select_cycle(std::round(axis.cycle_at(ImGui::GetMousePos().x)));
  }
  const float now = std::clamp(axis.x_of(view.selection().cycle), area.x, area.right());
  Canvas::line({now, top - 2}, {now, area.bottom() + 2}, view.theme.selection, em(0.1F));
}

}  // namespace

std::vector<Canvas::Key> stall_keys(const View& view, const std::vector<uint64_t>& blocks) {
  std::array<uint64_t, kStallCount> cycles{};
  std::array<uint64_t, kAwaitedCount> awaiting{};
  uint64_t all = 0;
  for (const Track& track : tracks_of(view.simulated(), blocks)) {
    const WarpDetail* detail = view.simulated().trace.detail_of(track.block, track.warp);
    for (size_t i = 0; detail != nullptr && i < std::min<size_t>(detail->spans.size(), 1000); ++i) {
      const Span& span = detail->spans[i];
      (span.awaited == Awaited::nothing ? cycles[int(span.stall)] : awaiting[int(span.awaited)]) +=
          span.end - span.start;
      all += span.end - span.start;
    }
  }
  constexpr std::array kLabels{"timeline_view.issuing"_id, "timeline_view.result"_id,    "timeline_view.memory"_id,
                               "timeline_view.shared"_id,  "timeline_view.constants"_id, "timeline_view.barrier"_id,
                               "timeline_view.unit"_id,    "timeline_view.turn"_id};
  std::vector<Canvas::Key> keys;
  for (int stall = 0; stall < kStallCount; ++stall) {
    if (stall == 0 || cycles[stall] * 100 > all)
      keys.emplace_back(
          view.theme.of(Stall(stall)),
          keys.size() == 1 ? Text("timeline_view.waits_for"_id, {{"what", kLabels[stall]}}) : kLabels[stall]);
  }
  for (int awaited = 0; awaited < kAwaitedCount; ++awaited) {
    const Span span{.awaited = Awaited(awaited)};
    if (awaiting[awaited] * 100 > all) keys.emplace_back(colour_of(view.theme, span), words_for(span));
  }
  return keys;
}

void draw_spans(const View& view, Rect area, const std::vector<uint64_t>& blocks,
                const std::vector<uint64_t>& measured_blocks, const analysis::Pipeline* pipeline) {
  std::vector<Track> tracks = tracks_of(view.simulated(), blocks);
  const std::vector<Track> measured =
      view.measured() != nullptr ? tracks_of(*view.measured(), measured_blocks) : std::vector<Track>();
  if (tracks.empty() && measured.empty()) {
    return view.message(area,
                        view.simulated().trace.timing ? "timeline_view.block_not_timed"_id : "views.not_timed"_id);
  }
  Axis axis = axis_for(view, tracks, measured);
  tracks.insert(tracks.end(), measured.begin(), measured.end());

  const bool has_many = blocks.size() > 1 || measured_blocks.size() > 1;
  const bool has_roles = pipeline != nullptr && pipeline->has_roles();
  const Rect labels = area.cut_left(em((has_many ? 7.5F : pipeline != nullptr ? 5.5F : 4.2F) + (has_roles ? 3.5F : 0)));
  const Rect ticks = area.cut_top(em(1.1F));
  const size_t stages = pipeline != nullptr ? rows_of(*pipeline) : 0;
  const float pitch = std::min(area.h / float(tracks.size() + stages), em(1.7F));
  const Rect above = stages > 0 ? area.cut_top(float(stages) * std::max(pitch, em(1)), em(0.5F)) : Rect();
  area.h = std::min(area.h, float(tracks.size()) * em(1.7F));
  axis.area = area;
  draw_ticks(view, ticks, axis);
  if (stages > 0)
    draw_stages(view, labels, {area.x, above.y, area.w, above.h}, *pipeline,
                [&](double cycle) { return axis.x_of(cycle); });
  view.canvas.name("timeline", area);
  float label_end = 0;
  for (size_t i = 0; i < tracks.size(); ++i) {
    const Track& track = tracks[i];
    const Rect row = area.row(float(i), float(tracks.size()));
    const bool is_selected = track.block == view.selection().block && track.warp == view.selection().warp;
    const bool is_roomy = row.h >= em(0.8F);
    const auto role_of = [&](int warp) {
      return has_roles && track.block == view.selection().block ? pipeline->roles[warp] : Role::ordinary;
    };
    const Role role = role_of(track.warp);
    if ((is_roomy || track.warp == 0 || role != role_of(track.warp - 1)) && row.y >= label_end - 1) {
      label_end = row.y + std::max(row.h, em(0.8F));
      view.canvas.text({labels.x, row.y, labels.w, label_end - row.y}, label_of(track, has_many, is_roomy, role),
                       {Face::small_mono, is_selected && is_roomy ? view.theme.selection : view.theme.dim});
    }
    draw_track(view, row.inset(0, row.h > 3 ? std::max(row.h * 0.1F, 0.5F) : 0), axis, track);
    if (is_selected && !is_roomy) Canvas::fill({row.x - 8, row.centre().y - 1.5F, 6, 3}, view.theme.selection);
    if (Canvas::hovered(row) && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
      view.explorer.select_warp(track.block, track.warp);
  }
  draw_cursor(view, axis, stages > 0 ? above.y : area.y);
}

void timeline_view(const View& view, Rect area) {
  const Trace& trace = view.simulated().trace;
  const uint64_t block = view.selection().block;
  const std::vector<uint64_t> blocks = sm_mates(trace, block);
  const std::vector<uint64_t> measured =
      view.measured() != nullptr ? sm_mates(view.measured()->trace, block) : std::vector<uint64_t>();
  Message title = blocks.empty() ? "timeline_view.any_sm"_id
                                 : Message("timeline_view.title"_id, {{"sm", trace.run_of(block, 0)->sm}});
  if (!measured.empty())
    title = {"timeline_view.both"_id, {{"simulated", title}, {"sm", view.measured()->trace.run_of(block, 0)->sm}}};
  Rect inside = view.card(area, title);
  if (trace.timing) view.canvas.caption(inside, sentences({trace.timing->bound, describe_hiding(trace, blocks)}));
  std::vector<Canvas::Key> keys = stall_keys(view, blocks);
  if (std::ranges::any_of(
          blocks, [&](uint64_t it) { return trace.detail_of(it) == nullptr || !trace.detail_of(it)->complete; }))
    keys.emplace_back(view.theme.empty, "timeline_view.no_detail"_id);
  if (!measured.empty()) keys.emplace_back(view.theme.unexplained(), "views.on_the_gpu"_id);
  const analysis::Pipeline& pipeline = view.explorer.pipeline();
  view.canvas.legend(inside, keys);
  if (!pipeline.stages.empty()) view.canvas.legend(inside, keys_of(view.theme, pipeline));
  draw_spans(view, inside, blocks, measured, rows_of(pipeline) > 0 ? &pipeline : nullptr);
}

}  // namespace warploom::ui
