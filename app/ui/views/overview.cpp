// One launch three ways, side by side: simulated, measured, and as tiles.
#include "app/run/sentences.h"
#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

void heading(const View& view, Rect area, const Text& title, const Text& note) {
  area = area.inset(em(0.4F), 0);
  view.canvas.text(area.cut_left(view.canvas.width_of(title, Face::heading), em(0.6F)), title, {Face::heading});
  view.canvas.text(area, note, {Face::small, view.theme.dim, Align::right});
}

// Beside a measurement, the model's cycles are counted as that one's are.
Message note_on(const View& view, const Side& side) {
  const Trace& trace = side.trace;
  std::string device = trace.device.starts_with("NVIDIA ") ? trace.device.substr(7) : trace.device;
  device = device.substr(0, device.starts_with("H100") || device.starts_with("A100") ? 4 : device.size());
  Message origin(!is_measured(side) ? "overview.model"_id
                 : side.is_recorded ? "overview.recorded"_id
                                    : "overview.now"_id,
                 {{"gpu", device}});
  if (!trace.cycles) return origin;
  const bool is_as_probed = trace.as_probed && view.measured() != nullptr;
  const Message note(trace.is_sampled() ? "overview.about_cycles"_id
                     : is_as_probed     ? "probed.note"_id
                                        : "overview.cycles"_id,
                     {{"origin", origin}, {"cycles", is_as_probed ? trace.as_probed->cycles : *trace.cycles}});
  return side.code->as_written ? Message("overview.unoptimised"_id, {{"note", note}}) : note;
}

Message explain_model(const View& view) {
  Message model = app::describe_model(view.explorer.run().gpu);
  const Trace& trace = view.simulated().trace;
  if (view.measured() == nullptr || !trace.as_probed) return model;
  return sentences(
      {app::compare_times(*view.explorer.threads()), {"probed.whole"_id, {{"cycles", *trace.cycles}}}, model});
}

void verdict(const View& view, Rect area, bool is_same, const Text& text, const Text& explanation) {
  const Colour colour = is_same ? view.theme.green : view.theme.orange;
  const Rect words = area.cut_right(view.canvas.width_of(text, Face::small));
  view.canvas.text(words, text, {Face::small, colour});
  if (is_same && area.w > em()) Canvas::icon(area.cut_right(em()), Icon::tick, colour);
  if (Canvas::hovered(words)) view.canvas.tooltip(explanation);
}

void judge_row(const View& view, const Rect& area, int row) {
  using Verdict = analysis::Comparison::Verdict;
  const analysis::Comparison& whole = *view.explorer.comparison();
  const analysis::LaneComparison& warp = view.explorer.comparison_of_warp();
  if (row == 0) {
    const bool is_same = whole.differing_buffers.empty() && whole.verdict() != Verdict::disagreement;
    return verdict(view, area, is_same,
                   is_same                               ? "overview.same_results"_id
                   : whole.verdict() == Verdict::freedom ? "overview.may_differ"_id
                                                         : "overview.disagrees"_id,
                   whole.summary());
  }
  if (warp.warps == 0) return;
  const auto& difference = warp.path ? warp.path : row == 1 ? warp.grouping : warp.address;
  const MessageId text = !difference ? (warp.grouping ? "overview.same_addresses"_id : "overview.same"_id)
                         : warp.path ? "overview.another_path"_id
                         : row == 1  ? "overview.grouped_otherwise"_id
                                     : "overview.other_addresses"_id;
  verdict(view, area, !difference, text, difference ? difference->message : "overview.same_means"_id);
}

// With no side, it is the one that the tabs beside the title choose.
std::vector<Picture> thread_pictures(const View& view, const Rect& area, const Side* side) {
  constexpr std::array kNames{"mapping", "divergence", "coalescing"};
  constexpr std::array kTitles{"view.mapping"_id, "view.divergence"_id, "overview.coalescing"_id};
  constexpr std::array kEnlarged{ViewKind::mapping, ViewKind::divergence, ViewKind::memory};
  static constexpr std::array kDraw{draw_warps, draw_story, draw_access};
  std::vector<Picture> pictures;
  for (int row = 0; row < 3; ++row) {
    const auto draw = [&view, side, row](Rect inside, Rect beside) {
      const Side& shown = side != nullptr ? *side : view.chosen_side(beside);
      kDraw[row](view, inside, shown);
      if (is_measured(shown)) judge_row(view, beside, row);
    };
    pictures.push_back({kNames[row], kTitles[row], area.row(float(row), 3, gap()), draw, kEnlarged[row]});
  }
  return pictures;
}

// A simulated figure never stands in for a measured one, nor a recording for other settings.
void offer_measurement(const View& view, Rect& area) {
  const std::optional<app::Settings> nearest = view.session.nearest_recorded();
  const Text text = view.explorer.threads() != &view.explorer.run().main
                        ? Message("overview.threads_not_measured"_id)
                        : sentences({nearest ? "overview.recorded_elsewhere"_id : "overview.no_recording"_id,
                                     kIsInBrowser ? Message() : "overview.run_on_gpu"_id});
  std::vector<std::string> changes;
  for (const auto& [name, value] : nearest.value_or(app::Settings())) {
    if (view.session.settings().contains(name) && view.session.settings().at(name) != value)
      changes.push_back(fmt::format("{} = {}", name, value.to_string()));
  }
  const bool has_button = nearest && *nearest != view.explorer.run().settings;
  const Text label("overview.go_to"_id, {{"settings", listed(changes)}});
  const Text title = "views.measured_title"_id;
  const float title_width = view.canvas.width_of(title, Face::bold);
  const float button_width = has_button ? std::min(view.canvas.width_of(label) + em(1.3F), area.w / 2) : 0;
  const float height = view.canvas.height_of(text, area.w - title_width - button_width - em(3), Face::small) + 1;
  Rect strip = area.cut_bottom(std::max(height, em(1.7F)) + em(0.7F), gap());
  Canvas::fill(strip, view.theme.panel, em(0.4F));
  view.canvas.name("no recording", strip);
  strip = strip.inset(em(0.7F), em(0.35F));
  view.canvas.text(strip.cut_left(title_width, em(0.8F)), title, {Face::bold});
  const Rect button = strip.cut_right(button_width, em(0.7F));
  view.canvas.paragraph(strip.inset(0, (strip.h - height) / 2), text, {Face::small, view.theme.dim});
  if (!has_button) return;
  view.canvas.name("nearest recording", button);
  if (view.canvas.button(button, label, view.theme.accent)) view.session.set(*nearest);
}

std::vector<Picture> tile_pictures(const View& view, const Rect& area) {
  if (view.explorer.tiles() == nullptr)
    return {{"footprint", "buffer_map.footprints"_id, area,
             [&](Rect inside, Rect) { draw_derived_footprints(view, inside); }, ViewKind::arrays}};
  const auto draw_with_verdict = [&](Rect inside, Rect beside) {
    draw_tiles(view, inside);
    const app::Run& run = view.explorer.run();
    const bool agrees = std::ranges::all_of(run.twin_buffers, &app::TwinBuffer::agrees);
    if (!run.twin_buffers.empty())
      verdict(view, beside, agrees, agrees ? "overview.twin_agrees"_id : "overview.twin_disagrees"_id,
              app::describe_agreement(run));
  };
  return {{"tiles", "overview.tiles"_id, area.row(0, 3, gap()), draw_with_verdict, ViewKind::tile},
          {"operations", "overview.tile_operations"_id, area.row(1, 3, gap()),
           [&](Rect inside, Rect) { draw_tile_operations(view, inside); }, ViewKind::tile},
          {"footprint", "overview.footprint"_id, area.row(2, 3, gap()),
           [&](Rect inside, Rect) { draw_tile_footprint(view, inside); }, ViewKind::tile}};
}

void tile_column(const View& view, Rect area) {
  const Side* tiles = view.explorer.tiles();
  heading(view, area.cut_top(em(1.8F)), "view.tile"_id,
          tiles == nullptr ? "overview.derived"_id
                           : Message("overview.interpreted"_id, {{"blocks", tiles->trace.shape.grid.volume()}}));
  view.show(area, tile_pictures(view, area));
}

void threads_column(const View& view, Rect area, const Side& side) {
  const Rect title = area.cut_top(em(1.8F));
  heading(view, title, is_measured(side) ? "views.measured_title"_id : "views.simulated_title"_id, note_on(view, side));
  if (Canvas::hovered(title))
    view.canvas.tooltip(is_measured(side)
                            ? Message("overview.probes"_id,
                                      {{"origin", app::provenance(side)}, {"probes", app::describe_probes(side.trace)}})
                            : explain_model(view));
  if (is_measured(side)) view.canvas.name("recording", area);
  ImGui::PushID(name_of(side));
  view.show(area, thread_pictures(view, area, &side));
  ImGui::PopID();
}

}  // namespace

void overview(const View& view, Rect area) {
  const bool has_threads = view.explorer.threads() != nullptr;
  if (view.is_presenting) {
    std::vector<Picture> pictures = has_threads ? thread_pictures(view, area, nullptr) : std::vector<Picture>();
    std::ranges::move(tile_pictures(view, area), std::back_inserter(pictures));
    return view.show(area, pictures);
  }
  if (!has_threads) {
    view.canvas.caption(area, {"views.no_threads"_id, {{"why", view.explorer.run().beneath_problem}}},
                        {Face::body, view.theme.dim});
    return tile_column(view, area);
  }
  if (view.measured() == nullptr) offer_measurement(view, area);
  const float columns = view.measured() != nullptr ? 3 : 2;
  tile_column(view, area.column(columns - 1, columns, gap()));
  threads_column(view, area.column(0, columns, gap()), view.simulated());
  if (view.measured() != nullptr) threads_column(view, area.column(1, columns, gap()), *view.measured());
}

}  // namespace warploom::ui
