// The launch as a point under the GPU's roofs: a slope for each level of memory, and a flat one for its arithmetic.
#include <cmath>

#include "app/run/sentences.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

using analysis::Roofline;

// Both axes are logarithmic, and end at powers of ten.
struct LogPlot {
  struct Range {
    double low;
    double high;

    void hold(double value) {
      low = std::min(low, std::floor(std::log10(value) - 0.1));
      high = std::max(high, std::ceil(std::log10(value) + 0.15));
    }
    float share_of(double value) const { return float((std::log10(value) - low) / (high - low)); }
  };

  Rect area;
  Range intensity{-1, 1};
  Range rate{11, 12};

  ImVec2 at(double x, double y) const {
    return {area.x + area.w * intensity.share_of(x), area.bottom() - area.h * rate.share_of(y)};
  }
};

Colour colour_of(const Theme& theme, const Roofline& roofline, const Roofline::Level& level) {
  return &level == roofline.levels.data() ? theme.blue : theme.orange;
}

void draw_grid(const View& view, const LogPlot& plot) {
  const Style style{Face::small, view.theme.dim, Align::centre};
  for (int power = int(plot.intensity.low); power <= int(plot.intensity.high); ++power) {
    const float x = plot.at(std::pow(10, power), 1).x;
    Canvas::line({x, plot.area.y}, {x, plot.area.bottom()}, view.theme.control);
    view.canvas.text({x - em(3), plot.area.bottom(), em(6), em(1.2F)}, as_is(app::three_digits(std::pow(10, power))),
                     style);
  }
  for (int power = int(plot.rate.low); power <= int(plot.rate.high); ++power) {
    const float y = plot.at(1, std::pow(10, power)).y;
    Canvas::line({plot.area.x, y}, {plot.area.right(), y}, view.theme.control);
    view.canvas.text({plot.area.x - em(7.4F), y - em(0.5F), em(7), em()}, as_is(app::in_flops(std::pow(10, power))),
                     {Face::small, view.theme.dim, Align::right});
  }
  view.canvas.text({plot.area.x, plot.area.bottom() + em(1.1F), plot.area.w, em(1.2F)}, "roofline_view.across"_id,
                   style);
}

// L2's slope lies above DRAM's, so one is named above its line and the other below.
void draw_roofs(const View& view, const LogPlot& plot, const Roofline& roofline) {
  const ImVec2 end = plot.at(std::pow(10, plot.intensity.high), roofline.peak);
  for (const Roofline::Level& level : roofline.levels) {
    const Colour colour = colour_of(view.theme, roofline, level);
    const double first = std::max(std::pow(10, plot.intensity.low), std::pow(10, plot.rate.low) / level.bandwidth);
    const double ridge = roofline.peak / level.bandwidth;
    Canvas::line(plot.at(first, first * level.bandwidth), plot.at(ridge, roofline.peak), colour, em(0.12F));
    Canvas::line(plot.at(ridge, roofline.peak), end, view.theme.text, em(0.12F));
    const ImVec2 place = plot.at(ridge / 3, roofline.peak / 3);
    const bool is_above = &level == roofline.levels.data();
    view.canvas.text({place.x + (is_above ? -em(12.5F) : em(0.5F)), place.y - (is_above ? em() : 0), em(12), em()},
                     {"roofline_view.slope"_id, {{"level", level.name}, {"rate", std::llround(level.bandwidth / 1e9)}}},
                     {Face::small, colour, is_above ? Align::right : Align::left});
  }
  view.canvas.text({plot.area.x, end.y - em(1.3F), plot.area.w - em(0.3F), em(1.2F)},
                   {"roofline_view.flat"_id,
                    {{"kind", analysis::words_for(roofline.limiting_kind)}, {"peak", app::in_flops(roofline.peak)}}},
                   {Face::small, 0, Align::right});
}

void draw_points(const View& view, const LogPlot& plot, const Roofline& roofline, const Side& side, double rate) {
  for (const Roofline::Level& level : roofline.levels) {
    const std::optional<double> intensity = roofline.intensity(level);
    if (!intensity) continue;
    const Colour colour = colour_of(view.theme, roofline, level);
    const ImVec2 place = plot.at(*intensity, rate);
    if (is_measured(side)) {
      ImGui::GetWindowDrawList()->AddCircle(place, em(0.45F), view.theme.green, 0, em(0.14F));
    } else {
      Canvas::line(place, plot.at(*intensity, std::min(*intensity * level.bandwidth, roofline.peak)),
                   view.theme.faded(colour), em(0.1F));
      ImGui::GetWindowDrawList()->AddCircleFilled(place, em(0.32F), colour);
    }
    const Rect spot = Rect{place.x, place.y}.inset(-em(0.5F));
    view.canvas.name(fmt::format("{} by {}", name_of(side), level.key), spot);
    if (!Canvas::hovered(spot)) continue;
    view.canvas.tooltip({"roofline_view.point"_id,
                         {{"side", side_label(side)},
                          {"rate", app::in_flops(rate)},
                          {"intensity", app::three_digits(*intensity)},
                          {"level", level.name}}});
  }
}

void explain_roofline(const View& view, Rect& area, const Roofline& roofline) {
  const Message summary("roofline_view.summary"_id,
                        {{"work", app::describe_roofline(roofline, Trace::Origin::simulated)},
                         {"ceiling", app::describe_ceiling(roofline)}});
  view.canvas.caption(area, "roofline_view.how"_id, {Face::small, view.theme.dim});
  view.canvas.caption(area,
                      sentences({summary, roofline.levels.back().bytes > 0 ? Message() : "roofline_view.cached"_id}));
  std::vector<Canvas::Key> keys;
  for (const Roofline::Level& level : roofline.levels) {
    if (level.bytes > 0)
      keys.emplace_back(colour_of(view.theme, roofline, level), Text("roofline_view.key"_id, {{"level", level.name}}));
  }
  if (view.measured() != nullptr) keys.emplace_back(view.theme.green, "roofline_view.measured"_id);
  view.canvas.legend(area, keys);
}

}  // namespace

void roofline_view(const View& view, Rect area) {
  area = view.card(area, {"roofline_view.title"_id, {{"gpu", view.explorer.run().gpu.name}}});
  if (!view.explorer.roofline()) return view.message(area, "roofline_view.none"_id);
  const Roofline& roofline = *view.explorer.roofline();
  if (roofline.levels.empty() || !roofline.flop_per_second) return view.message(area, "views.not_timed"_id);
  explain_roofline(view, area, roofline);

  std::vector<std::pair<const Side*, double>> rates{{&view.simulated(), *roofline.flop_per_second}};
  if (view.measured() != nullptr && view.measured()->trace.microseconds > 0)
    rates.emplace_back(view.measured(), double(roofline.flop()) / *view.measured()->trace.microseconds * 1e6);
  area.cut_left(em(7.4F));
  area.cut_bottom(em(2.2F));
  LogPlot plot{area.inset(0, em(0.6F)).cut_left(area.w - em(1.5F))};
  plot.rate.hold(roofline.peak);
  for (const auto& [side, rate] : rates) plot.rate.hold(rate);
  for (const Roofline::Level& level : roofline.levels) {
    plot.intensity.hold(3 * roofline.peak / level.bandwidth);
    plot.intensity.hold(roofline.peak / level.bandwidth / 30);
    plot.intensity.hold(roofline.intensity(level).value_or(1));
  }
  draw_grid(view, plot);
  draw_roofs(view, plot, roofline);
  for (const auto& [side, rate] : rates) draw_points(view, plot, roofline, *side, rate);
}

}  // namespace warploom::ui
