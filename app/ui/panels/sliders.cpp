#include <cmath>

#include "app/run/sweep.h"
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

using app::Number;
using app::Parameter;

// The values of this parameter that have a recording, with the others as they are.
std::vector<Number> recorded_values(const app::Session& session, const std::string& name) {
  std::vector<Number> values;
  for (app::Settings settings : session.outcome().recorded_settings) {
    const Number value = std::exchange(settings[name], session.settings().at(name));
    if (settings == session.settings()) values.push_back(value);
  }
  return values;
}

Text label_of(const View& view, const Parameter& it) {
  return as_is(it.label.empty() ? it.name : it.label.in(view.language));
}

float label_width(const View& view, const Parameter& it) { return view.canvas.width_of(label_of(view, it)) + em(0.7F); }

float value_width(const View& view, const Parameter& it) {
  float widest = 0;
  for (size_t i = 0; i < it.names.size(); ++i)
    widest = std::max(widest, view.canvas.width_of(as_is(value_label(it, Number::of(int64_t(i)), view.language))));
  if (!it.names.empty()) return widest + em(3.2F);
  const Number longest = it.max.value_or(it.choices.empty() ? it.value : it.choices.back());
  return (it.value.is_real ? em(3.5F) : view.canvas.width_of(as_is(longest.to_string()), Face::mono)) + em(0.7F);
}

void slider(const View& view, Rect area, const Parameter& parameter) {
  const Theme& theme = view.theme;
  const Number value = view.session.settings().at(parameter.name);
  view.canvas.text(area.cut_left(label_width(view, parameter)), label_of(view, parameter), {Face::body, theme.dim});
  if (!parameter.names.empty()) {
    return view.canvas.drop_down(
        area, "choice " + parameter.name, as_is(value_label(parameter, value, view.language)), [&] {
          for (const Number& choice : parameter.choices) {
            if (view.canvas.menu_item(as_is(value_label(parameter, choice, view.language)), choice == value))
              view.session.set({{parameter.name, choice}});
          }
        });
  }
  view.canvas.text(area.cut_right(value_width(view, parameter) - em(0.2F), em(0.2F)).inset(em(0.2F), 0),
                   as_is(value_label(parameter, value, view.language)), {Face::mono});
  const Rect track = area.inset(em(0.3F), area.h / 2 - em(0.13F));
  const auto x_of = [&](const Number& it) { return track.x + track.w * share_of(parameter, it); };
  const std::vector<Number> recorded = recorded_values(view.session, parameter.name);
  Canvas::fill(track, theme.empty, 2);
  Canvas::fill({track.x, track.y, x_of(value) - track.x, track.h}, theme.blue, 2);
  for (const Number& tick : recorded)
    Canvas::fill({std::round(x_of(tick)) - 1, track.bottom() + em(0.42F), 2, em(0.3F)}, theme.green);
  ImGui::GetWindowDrawList()->AddCircleFilled({x_of(value), track.centre().y}, em(0.42F), theme.text);
  view.canvas.name("slider " + parameter.name, track);

  ImGui::SetCursorScreenPos({area.x - em(0.2F), area.y});
  ImGui::InvisibleButton(parameter.name.c_str(), {std::max(area.w, 1.0F) + em(0.4F), area.h});
  if (!recorded.empty() && ImGui::IsItemHovered() && !ImGui::IsItemActive()) view.canvas.tooltip("form.ticks"_id);
  if (!ImGui::IsItemActive()) return;
  const auto distance = [&](const Number& it) { return std::abs(x_of(it) - ImGui::GetMousePos().x); };
  Number chosen = std::ranges::min(app::values_of(parameter, app::kPositionsOfASlider), {}, distance);
  if (!recorded.empty() && distance(std::ranges::min(recorded, {}, distance)) < em(0.2F))
    chosen = std::ranges::min(recorded, {}, distance);
  if (chosen != value) view.session.set({{parameter.name, chosen}});
}

}  // namespace

float width_of_sliders(const View& view) {
  float width = 0;
  for (const Parameter& it : movable_parameters(view.explorer.run()))
    width += label_width(view, it) + value_width(view, it) + em(it.names.empty() ? 6 : 0);
  return width;
}

void sliders(const View& view, Rect area) {
  const std::vector<Parameter> parameters = movable_parameters(view.explorer.run());
  const auto count = float(std::ranges::count_if(parameters, [](const Parameter& it) { return it.names.empty(); }));
  const float track = std::min(em(6) + (area.w - width_of_sliders(view)) / std::max(count, 1.0F), em(13));
  for (const Parameter& it : parameters) {
    const float width = label_width(view, it) + value_width(view, it) + (it.names.empty() ? track : 0);
    if (view.session.settings().contains(it.name)) slider(view, area.cut_left(width - em(0.8F), em(0.8F)), it);
  }
}

}  // namespace warploom::ui
