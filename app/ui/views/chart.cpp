// One figure for several of a lesson's cases, as bars.
#include "app/run/figures.h"
#include "app/ui/views/view.h"

namespace warploom::ui {

void chart_view(const View& view, Rect area) {
  const app::Outcome& outcome = view.session.outcome();
  const app::Run& run = view.explorer.run();
  const std::vector<app::Bar> bars = app::bars_of(*run.scenario, *outcome.step, *outcome.quoted, view.language);
  area = view.card(area, view.lesson_text(outcome.step->chart->title));
  if (bars.empty()) return view.message(area, "chart_view.edited"_id);
  double most = 0;
  const bool is_simulated = std::ranges::any_of(bars, [](const app::Bar& bar) { return bar.simulated.has_value(); });
  const bool is_measured = std::ranges::any_of(bars, [](const app::Bar& bar) { return bar.measured.has_value(); });
  const bool has_cycles = std::ranges::any_of(outcome.step->chart->figure.names(),
                                              [](const std::string& it) { return app::as_probed(it) != it; });
  std::vector<Canvas::Key> keys;
  if (is_simulated)
    keys.emplace_back(view.theme.blue, is_measured && has_cycles ? "probed.simulated"_id : "views.simulated"_id);
  for (const app::Bar& bar : bars) most = std::max({most, bar.simulated.value_or(0), bar.measured.value_or(0)});
  if (is_measured)
    keys.emplace_back(view.theme.green,
                      view.explorer.run().main.measured
                          ? Text("chart_view.measured_on"_id, {{"gpu", run.main.measured->trace.device}})
                          : "views.measured"_id);
  view.canvas.legend(area, keys);
  const float height = std::min(area.h / float(bars.size()), em(6));
  area.cut_top((area.h - height * float(bars.size())) / 3);
  for (const app::Bar& bar : bars) {
    Rect row = area.cut_top(height).inset(em(0.5F), height * 0.12F);
    const Rect label = row.cut_left(std::min(row.w * 0.3F, em(20)), em());
    const Style style{bar.is_on_show ? Face::bold : Face::body, 0, Align::right};
    view.canvas.paragraph(
        label.inset(0,
                    std::max((label.h - view.canvas.height_of(as_is(bar.label), label.w, style.face)) / 2 - 1, 0.0F)),
        as_is(bar.label), style);
    Canvas::line({row.x - 1, row.y - 3}, {row.x - 1, row.bottom() + 3}, view.theme.neutral);
    for (size_t side = 0; side < keys.size(); ++side) {
      const bool is_model = side == 0 && is_simulated;
      const std::optional<double> value = is_model ? bar.simulated : bar.measured;
      Rect place = row.row(float(side), float(keys.size()), 2);
      Canvas::fill(place.cut_left(most > 0 ? (place.w - em(6)) * float(value.value_or(0) / most) : 0, em(0.4F)),
                   keys[side].first, 2);
      view.canvas.text(place,
                       value      ? as_is(app::to_words(*value))
                       : is_model ? as_is("–")
                                  : "chart_view.not_measured"_id,
                       {value ? Face::bold : Face::small, value ? 0 : view.theme.dim});
    }
  }
}

}  // namespace warploom::ui
