// One launch three ways, side by side: simulated, measured, and as tiles.
#include "app/run/figures.h"
#include "app/run/sentences.h"
#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

void heading(const View& view, Rect area, std::string_view title, std::string_view note) {
  area = area.inset(em(0.4F), 0);
  view.canvas.text(area.cut_left(view.canvas.width_of(title, Face::heading), em(0.6F)), title, {Face::heading});
  view.canvas.text(area, note, {Face::small, view.theme.dim, Align::right});
}

std::string note_on(const Side& side) {
  const Trace& trace = side.trace;
  std::string device = trace.device.starts_with("NVIDIA ") ? trace.device.substr(7) : trace.device;
  device = device.substr(0, device.starts_with("H100") || device.starts_with("A100") ? 4 : device.size());
  std::string origin = is_measured(side) ? device + (side.is_recorded ? ", recorded" : ", now") : device + " model";
  if (!trace.cycles) return origin;
  return fmt::format("{} · {}{}{}", origin, trace.is_sampled() ? "about " : "", counted(*trace.cycles, "cycle"),
                     side.code->as_written ? ", unoptimised" : "");
}

void verdict(const View& view, Rect area, bool is_same, std::string_view text, std::string_view explanation) {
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
                   is_same                               ? "same results"
                   : whole.verdict() == Verdict::freedom ? "differs, as it may"
                                                         : "disagrees",
                   whole.summary().english());
  }
  if (warp.warps == 0) return;
  const auto& difference = warp.path ? warp.path : row == 1 ? warp.grouping : warp.address;
  const char* text = !difference ? (warp.grouping ? "same addresses" : "same as simulated")
                     : warp.path ? "another path"
                     : row == 1  ? "grouped otherwise"
                                 : "other addresses";
  verdict(view, area, !difference, text,
          difference ? difference->message.english()
                     : "Each lane of this warp took the same path and used the same addresses as in the simulation.");
}

void threads_column(const View& view, const Rect& area, const Side& side) {
  constexpr std::array kTitles{"Mapping", "Divergence", "Coalescing"};
  constexpr std::array kEnlarged{"mapping", "divergence", "memory"};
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
  std::string text = nearest ? "There is no recording at these settings. The ticks on the sliders show where there are."
                             : "There is no recording of this source and these inputs.";
  text += " Run on GPU measures them now.";
  if (view.explorer.threads() != &view.explorer.run().main)
    text = "These threads have not been measured at these settings.";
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
  if (view.canvas.button(button, "Go to " + listed(changes), view.theme.accent)) view.session.set(*nearest);
}

void tile_column(const View& view, const Rect& title, const Rect& area) {
  const Side* tiles = view.explorer.tiles();
  if (tiles == nullptr) {
    heading(view, title, "Tile", "derived from the threads");
    return draw_derived_footprints(view, area);
  }
  heading(view, title, "Tile",
          fmt::format("Tile C++, interpreted · {}", counted(tiles->trace.shape.grid.volume(), "block")));
  Rect beside;
  draw_tiles(view, view.card(area.row(0, 3, gap()), "Tiles", "tile", &beside));
  const app::Run& run = view.explorer.run();
  const bool agrees = std::ranges::all_of(run.twin_buffers, &app::TwinBuffer::agrees);
  if (!run.twin_buffers.empty())
    verdict(view, beside, agrees, agrees ? "agrees with the threads" : "disagrees with the threads",
            app::describe_agreement(run).english());
  draw_tile_operations(view, view.card(area.row(1, 3, gap()), "Tile operations", "tile"));
  draw_tile_footprint(view, view.card(area.row(2, 3, gap()), "Footprint in memory", "tile"));
}

}  // namespace

void overview(const View& view, Rect area) {
  const Rect titles = area.cut_top(em(1.8F));
  const auto column = [&](const Rect& of, int index) { return of.column(float(index), 3, gap()); };
  tile_column(view, column(titles, 2), column(area, 2));
  if (view.explorer.threads() == nullptr) {
    const Rect both{area.x, area.y, column(area, 1).right() - area.x, area.h};
    Canvas::fill(both, view.theme.panel, em(0.4F));
    return view.message(
        both, "The threads beneath this tile kernel cannot be shown: " + view.explorer.run().beneath_problem.english());
  }
  heading(view, column(titles, 0), "Simulated", note_on(view.simulated()));
  if (Canvas::hovered(column(titles, 0)))
    view.canvas.tooltip(
        fmt::format("The {} model is {}.", view.explorer.run().gpu.name, view.explorer.run().gpu.standing));
  threads_column(view, column(area, 0), view.simulated());
  heading(view, column(titles, 1), "Measured",
          view.measured() != nullptr                         ? note_on(*view.measured())
          : view.session.outcome().recorded_settings.empty() ? ""
                                                             : "not at these settings");
  if (view.measured() == nullptr) return offer_measurement(view, column(area, 1));
  if (Canvas::hovered(column(titles, 1)))
    view.canvas.tooltip(app::provenance(*view.measured()).english() + ": " +
                        app::describe_probes(view.measured()->trace).english());
  view.canvas.name("recording", column(area, 1));
  threads_column(view, column(area, 1), *view.measured());
}

}  // namespace warploom::ui
