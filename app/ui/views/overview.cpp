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

void threads_column(const View& view, const Rect& area, const Side& side) {
  constexpr std::array kTitles{"view.mapping"_id, "view.divergence"_id, "overview.coalescing"_id};
  constexpr std::array kEnlarged{ViewKind::mapping, ViewKind::divergence, ViewKind::memory};
  constexpr std::array kDraw{draw_warps, draw_story, draw_access};
  ImGui::PushID(name_of(side));
  for (int row = 0; row < 3; ++row) {
    Rect beside;
    kDraw[row](view, view.card(area.row(float(row), 3, gap()), kTitles[row], kEnlarged[row], &beside), side);
    if (is_measured(side)) judge_row(view, beside, row);
  }
  ImGui::PopID();
}

// A simulated figure never stands in for a measured one, nor a recording for other settings.
void offer_measurement(const View& view, const Rect& area) {
  Canvas::fill(area, view.theme.panel, em(0.4F));
  const std::optional<app::Settings> nearest = view.session.nearest_recorded();
  const MessageId text = view.explorer.threads() != &view.explorer.run().main ? "overview.threads_not_measured"_id
                         : nearest                                            ? "overview.recorded_elsewhere"_id
                                                                              : "overview.no_recording"_id;
  Rect inside = area.inset(em(1.2F), area.h / 2 - em(6));
  view.message(inside.cut_top(em(6)), text);
  view.canvas.name("no recording", area);
  if (!nearest || *nearest == view.explorer.run().settings) return;
  std::vector<std::string> changes;
  for (const auto& [name, value] : *nearest) {
    if (view.session.settings().contains(name) && view.session.settings().at(name) != value)
      changes.push_back(fmt::format("{} = {}", name, value.to_string()));
  }
  const Rect button = inside.cut_top(em(2));
  view.canvas.name("nearest recording", button);
  if (view.canvas.button(button, {"overview.go_to"_id, {{"settings", listed(changes)}}}, view.theme.accent))
    view.session.set(*nearest);
}

void tile_column(const View& view, const Rect& title, const Rect& area) {
  const Side* tiles = view.explorer.tiles();
  if (tiles == nullptr) {
    heading(view, title, "view.tile"_id, "overview.derived"_id);
    return draw_derived_footprints(view, area);
  }
  heading(view, title, "view.tile"_id, {"overview.interpreted"_id, {{"blocks", tiles->trace.shape.grid.volume()}}});
  Rect beside;
  draw_tiles(view, view.card(area.row(0, 3, gap()), "overview.tiles"_id, ViewKind::tile, &beside));
  const app::Run& run = view.explorer.run();
  const bool agrees = std::ranges::all_of(run.twin_buffers, &app::TwinBuffer::agrees);
  if (!run.twin_buffers.empty())
    verdict(view, beside, agrees, agrees ? "overview.twin_agrees"_id : "overview.twin_disagrees"_id,
            app::describe_agreement(run));
  draw_tile_operations(view, view.card(area.row(1, 3, gap()), "overview.tile_operations"_id, ViewKind::tile));
  draw_tile_footprint(view, view.card(area.row(2, 3, gap()), "overview.footprint"_id, ViewKind::tile));
}

}  // namespace

void overview(const View& view, Rect area) {
  const Rect titles = area.cut_top(em(1.8F));
  const auto column = [&](const Rect& of, int index) { return of.column(float(index), 3, gap()); };
  tile_column(view, column(titles, 2), column(area, 2));
  if (view.explorer.threads() == nullptr) {
    const Rect both{area.x, area.y, column(area, 1).right() - area.x, area.h};
    Canvas::fill(both, view.theme.panel, em(0.4F));
    return view.explain_no_threads(both);
  }
  heading(view, column(titles, 0), "views.simulated_title"_id, note_on(view, view.simulated()));
  if (Canvas::hovered(column(titles, 0))) view.canvas.tooltip(explain_model(view));
  threads_column(view, column(area, 0), view.simulated());
  heading(view, column(titles, 1), "views.measured_title"_id,
          view.measured() != nullptr                         ? note_on(view, *view.measured())
          : view.session.outcome().recorded_settings.empty() ? Message()
                                                             : "overview.not_here"_id);
  if (view.measured() == nullptr) return offer_measurement(view, column(area, 1));
  if (Canvas::hovered(column(titles, 1)))
    view.canvas.tooltip(
        {"overview.probes"_id,
         {{"origin", app::provenance(*view.measured())}, {"probes", app::describe_probes(view.measured()->trace)}}});
  view.canvas.name("recording", column(area, 1));
  threads_column(view, column(area, 1), *view.measured());
}

}  // namespace warploom::ui
