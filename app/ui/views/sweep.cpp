// One figure against one parameter, simulated and measured.
#include <cmath>

#include "app/run/figures.h"
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

using Point = app::Sweep::Point;

std::optional<double> figure_at(const Point& point, const std::string& name) {
  const auto found = point.figures.find(name);
  return found == point.figures.end() ? std::nullopt : std::optional(found->second.real);
}

std::string measured_name(const std::string& name) {
  const size_t side = name.starts_with("tile.") || name.starts_with("beneath.") ? name.find('.') + 1 : 0;
  return std::string(name).insert(side, "measured.");
}

// Beside measured cycles, the model's are counted as those are.
std::string simulated_name(const app::Sweep& sweep, const std::string& name) {
  const auto is_probed = [&](const Point& it) { return figure_at(it, measured_name(name)).has_value(); };
  return std::ranges::any_of(sweep.points, is_probed) ? app::as_probed(name) : name;
}

// Over the GPU's launches, or over what the model can only guess.
std::optional<std::pair<double, double>> spread_of(const Point& point, const std::string& name) {
  const std::string probed = app::as_probed(name);
  const std::optional<double> fewest = figure_at(point, probed + "_fewest");
  const std::optional<double> most = figure_at(point, probed + "_most");
  const bool is_probed = name == probed || name.find("measured.") != std::string::npos;
  return is_probed && fewest && most ? std::optional(std::pair(*fewest, *most)) : std::nullopt;
}

// The least of 1, 2 and 5 times a power of ten that is no less.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least > 5 * power ? 10 : least > 2 * power ? 5 : least > power ? 2 : 1);
}

Message summarise(const app::Sweep& sweep, const app::Parameter& parameter, const std::string& figure,
                  app::Language language) {
  std::vector<const Point*> known;
  for (const Point& point : sweep.points) {
    if (figure_at(point, figure)) known.push_back(&point);
  }
  if (known.empty()) return "sweep_view.no_figure"_id;
  const auto [least, most] = std::ranges::minmax(known, {}, [&](const Point* it) { return *figure_at(*it, figure); });
  const auto at = [&](const Point* it) {
    return Message("sweep_view.point"_id,
                   {{"figure", app::to_words(*figure_at(*it, figure))},
                    {"parameter", parameter.name},
                    {"value", value_label(parameter, it->settings.at(parameter.name), language)}});
  };
  return {"sweep_view.range"_id, {{"least", at(least)}, {"most", at(most)}}};
}

void draw_plot(const View& view, Rect area, const app::Sweep& sweep, const app::Parameter& parameter) {
  const Theme& theme = view.theme;
  const std::array names{simulated_name(sweep, view.choices.swept_figure), measured_name(view.choices.swept_figure)};
  const std::array colours{theme.blue, theme.green};
  double most = 0;
  for (const Point& point : sweep.points) {
    for (const std::string& name : names)
      most =
          std::max({most, figure_at(point, name).value_or(0), spread_of(point, name).value_or(std::pair(0, 0)).second});
  }
  const double step = round_step(most > 0 ? most / 4 : 1);
  const int steps = std::max(int(std::ceil(most / step)), 1);
  const Rect scale = area.cut_left(em(5));
  const Rect ticks = area.cut_bottom(em(1.4F));
  area = area.inset(em(2), em(0.6F));
  const auto y_of = [&](double value) { return area.bottom() - area.h * float(value / step / steps); };
  for (int i = 0; i <= steps; ++i) {
    Canvas::line({scale.right(), y_of(i * step)}, {area.right() + em(2), y_of(i * step)}, theme.control);
    view.canvas.text({scale.x, y_of(i * step) - em(0.5F), scale.w - 6, em()}, as_is(app::to_words(i * step)),
                     {Face::small, theme.dim, Align::right});
  }
  const auto x_of = [&](const Point& point) {
    return area.x + area.w * share_of(parameter, point.settings.at(parameter.name));
  };
  const Point& nearest = *std::ranges::min_element(
      sweep.points, {}, [&](const Point& it) { return std::abs(x_of(it) - ImGui::GetMousePos().x); });
  std::array<std::optional<ImVec2>, 2> last;
  float label_end = 0;
  for (const Point& point : sweep.points) {
    const float x = x_of(point);
    const Text label = as_is(value_label(parameter, point.settings.at(parameter.name), view.language));
    const float width = std::min(view.canvas.width_of(label, Face::small), em(12));
    if (label_end == 0 || x - width / 2 > label_end) {
      view.canvas.text(
          {std::min(std::max(x - width / 2, ticks.x - em(3)), ticks.right() - width), ticks.y, width, ticks.h}, label,
          {Face::small, theme.dim});
      label_end = x + width / 2 + em(0.5F);
    }
    view.canvas.name("point " + point.settings.at(parameter.name).to_string(), {x - 2, area.y, 4, area.h});
    if (point.settings == view.explorer.run().settings) Canvas::line({x, area.y}, {x, area.bottom()}, theme.selection);
    if (!point.problem.empty())
      view.canvas.text({x - em(), area.bottom() - em(1.2F), em(2), em()}, as_is("×"),
                       {Face::bold, theme.red, Align::centre});
    for (int side = 0; side < 2; ++side) {
      const std::optional<double> value = figure_at(point, names[side]);
      if (!value) {
        last[side].reset();  // nothing is known of what lies between
        continue;
      }
      if (const auto spread = spread_of(point, names[side]))
        Canvas::line({x, y_of(spread->first)}, {x, y_of(spread->second)}, theme.faded(colours[side]), em(0.3F));
      if (last[side]) Canvas::line(*last[side], {x, y_of(*value)}, colours[side], 1.5F);
      ImGui::GetWindowDrawList()->AddCircleFilled(last[side].emplace(x, y_of(*value)), em(side == 0 ? 0.3F : 0.22F),
                                                  colours[side]);
    }
  }
  if (!Canvas::hovered(area.inset(-em(2), 0))) return;
  std::vector<Message> lines{nearest.problem};
  for (int side = 0; side < 2; ++side) {
    if (const auto value = figure_at(nearest, names[side]))
      lines.push_back(
          {"sweep_view.figure"_id,
           {{"side", side == 0 ? "views.simulated"_id : "views.measured"_id}, {"figure", app::to_words(*value)}}});
  }
  view.canvas.tooltip(joined("text.lines"_id, lines));
  if (Canvas::clicked(area.inset(-em(2), 0))) view.session.set(nearest.settings);
}

}  // namespace

void draw_sweep(const View& view, const Rect& whole) {
  Rect beside;
  Rect area = view.card(whole, "sweep_view.title"_id, {}, &beside);
  const std::vector<app::Parameter> parameters = movable_parameters(view.explorer.run());
  if (parameters.empty()) return view.message(area, "sweep_view.no_parameter"_id);
  auto parameter = std::ranges::find(parameters, view.choices.swept_parameter, &app::Parameter::name);
  if (parameter == parameters.end()) parameter = parameters.begin();
  view.canvas.drop_down(beside.cut_left(em(15), gap()), "figure", app::label_of_figure(view.choices.swept_figure), [&] {
    for (const auto& [name, value] : view.explorer.figures()) {
      if (name.find("measured.") == std::string::npos &&
          view.canvas.menu_item(app::label_of_figure(name), name == view.choices.swept_figure))
        view.choices.swept_figure = name;
    }
  });
  view.canvas.text(beside.cut_left(view.canvas.width_of("sweep_view.against"_id) + 2, gap()), "sweep_view.against"_id,
                   {Face::body, view.theme.dim});
  view.canvas.drop_down(beside.cut_left(em(9)), "parameter", as_is(parameter->name), [&] {
    for (const app::Parameter& it : parameters) {
      if (view.canvas.menu_item(as_is(it.name), it.name == parameter->name)) view.choices.swept_parameter = it.name;
    }
  });
  const auto [sweep, problem] = view.session.sweep_of(parameter->name);
  if (!sweep) return view.message(area, problem.empty() ? "sweep_view.simulating"_id : problem);
  std::vector<app::Settings> safe;
  for (const Point& point : sweep->points) {
    if (point.problem.empty()) safe.push_back(point.settings);
  }
  if (!kIsInBrowser && view.canvas.button_at(Align::right, beside, "sweep_view.measure_all"_id, 0, !safe.empty()))
    view.session.measure(view.remote, safe);
  const std::string figure = simulated_name(*sweep, view.choices.swept_figure);
  view.canvas.caption(area, summarise(*sweep, *parameter, figure, view.language));
  view.canvas.legend(
      area, {{view.theme.blue, figure == view.choices.swept_figure ? "views.simulated"_id : "probed.simulated"_id},
             {view.theme.green, "views.measured"_id},
             {view.theme.selection, "sweep_view.on_show"_id},
             {view.theme.red, "sweep_view.fails"_id}});
  draw_plot(view, area, *sweep, *parameter);
}

}  // namespace warploom::ui
