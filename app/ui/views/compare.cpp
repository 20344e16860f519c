// What has changed since a run that was pinned: figure by figure, and line by line.
#include <cmath>

#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

struct Change {
  std::string label;
  double before;
  double now;
};

void draw_changes(const View& view, const char* id, Rect area, const std::vector<Change>& changes, Face face) {
  const auto columns_of = [](Rect row) {
    return std::array{row.cut_right(em(4.6F)), row.cut_right(em(5.8F)), row.cut_right(em(5.8F)), row};
  };
  const auto titles = columns_of(area.cut_top(em(1.2F)).inset(0, 0).cut_left(area.w - ImGui::GetStyle().ScrollbarSize));
  for (int i = 0; i < 3; ++i)
    view.canvas.text(titles[i], std::array{"change", "now", "baseline"}[i],
                     {Face::small, view.theme.dim, Align::right});
  Canvas::list(id, area, changes.size(), em(1.3F), std::nullopt, [&](size_t index, const Rect& row) {
    const auto& [label, before, now] = changes[index];
    const auto columns = columns_of({row.x, row.y, area.w - ImGui::GetStyle().ScrollbarSize, row.h});
    const std::string change = now == before ? "=" : before == 0 ? "new" : fmt::format("× {:.3g}", now / before);
    view.canvas.name(fmt::format("{} {}", label, change), row);
    view.canvas.text(columns[0], change,
                     {Face::small,
                      now == before  ? view.theme.dim
                      : now > before ? view.theme.orange
                                     : view.theme.blue,
                      Align::right});
    view.canvas.text(columns[1], app::to_words(now), {Face::small, 0, Align::right});
    view.canvas.text(columns[2], app::to_words(before), {Face::small, view.theme.dim, Align::right});
    view.canvas.text(columns[3], label, {face});
  });
}

// Those that differ come first, and time before all.
std::vector<Change> changed_figures(const app::Settings& before, const app::Settings& now) {
  std::vector<Change> changes;
  for (const auto& [name, value] : now) {
    const auto old = before.find(name);
    const bool repeats_simulation =
        name.starts_with("measured.") && now.contains(name.substr(9)) && now.at(name.substr(9)) == value;
    if (old != before.end() && (old->second.real != 0 || value.real != 0) && !repeats_simulation)
      changes.push_back({figure_label(name), old->second.real, value.real});
  }
  std::ranges::stable_sort(
      changes, {}, [](const Change& it) { return std::pair(!it.label.ends_with("cycles"), it.before == it.now); });
  return changes;
}

// Lines are matched by their text, since edits move them.
std::vector<Change> changed_lines(const std::vector<app::LineFigures>& before,
                                  const std::vector<app::LineFigures>& now) {
  std::vector<Change> changes;
  const auto count = [&](const app::LineFigures& line, double Change::* side) {
    auto known = std::ranges::find(changes, line.text, &Change::label);
    if (known == changes.end()) known = changes.insert(known, {line.text, 0, 0});
    (*known).*side += double(line.warp_cycles());
  };
  for (const app::LineFigures& line : now) count(line, &Change::now);
  for (const app::LineFigures& line : before) count(line, &Change::before);
  std::ranges::stable_sort(changes, std::greater(), [](const Change& it) { return std::abs(it.now - it.before); });
  return changes;
}

std::string what_differs(const app::Run& before, const app::Run& now) {
  std::vector<std::string> parts;
  if (before.scenario->title != now.scenario->title) parts.push_back(before.scenario->title);
  if (before.gpu.name != now.gpu.name) parts.push_back(before.gpu.name);
  for (const app::Parameter& it : before.scenario->parameters) {
    const app::Number& value = before.settings.at(it.name);
    if (!now.settings.contains(it.name) || now.settings.at(it.name) != value)
      parts.push_back(fmt::format("{} = {}", it.name, value_label(it, value, app::Language::english)));
  }
  if (!parts.empty()) return fmt::format("The baseline had {}.", listed(parts));
  return before.main.fingerprint == now.main.fingerprint ? "This run is the baseline. Change something."
                                                         : "The baseline had another source.";
}

}  // namespace

std::string figure_label(std::string name) {
  std::ranges::replace(name, '_', ' ');
  for (size_t dot = 0; (dot = name.find('.')) != std::string::npos;) name.replace(dot, 1, ": ");
  return name;
}

void compare_view(const View& view, Rect area) {
  const std::shared_ptr<app::Explorer> baseline = view.session.baseline;
  const Rect top = area.cut_top(baseline ? area.h * 0.48F : em(5), gap());
  draw_sweep(view, area);
  Rect beside;
  Rect inside = view.card(baseline ? top.column(0, 2, gap()) : top, "Against a baseline", nullptr, &beside);
  if (view.canvas.button_at(Align::right, beside, "Pin this run", baseline ? 0 : view.theme.accent))
    view.session.baseline = std::make_shared<app::Explorer>(view.session.outcome().run, false, app::Selection());
  if (!baseline)
    return view.canvas.paragraph(
        inside, "Pin this run, then move a slider, edit the source or open another file, to see what changed.",
        {Face::body, view.theme.dim});
  if (view.canvas.button_at(Align::right, beside, "Unpin")) view.session.baseline = nullptr;
  view.canvas.caption(inside, what_differs(baseline->run(), view.explorer.run()));
  view.canvas.legend(inside, {{view.theme.orange, "more"}, {view.theme.blue, "less"}});
  draw_changes(view, "figures", inside, changed_figures(baseline->figures(), view.explorer.figures()), Face::small);
  inside = view.card(top.column(1, 2, gap()), "Each line's warp cycles, simulated");
  const auto is_sampled = [](const app::Explorer& it) { return it.run().main.simulated->trace.is_sampled(); };
  if (is_sampled(*baseline) || is_sampled(view.explorer))
    view.canvas.caption(inside, "Of the blocks that were timed.", {Face::small, view.theme.dim});
  draw_changes(view, "lines", inside, changed_lines(baseline->lines(), view.explorer.lines()), Face::small_mono);
}

}  // namespace warploom::ui
