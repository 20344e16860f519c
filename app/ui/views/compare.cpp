// What has changed since a run that was pinned: figure by figure, and line by line.
#include <cmath>

#include "app/run/figures.h"
#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

struct Change {
  std::string key;  // a figure's name, or a line's text
  Text label;
  double before;
  double now;
  std::span<const Message> reasons;
};

void draw_changes(const View& view, const char* id, Rect area, const std::vector<Change>& changes, Face face) {
  const auto columns_of = [](Rect row) {
    return std::array{row.cut_right(em(4.6F)), row.cut_right(em(5.8F)), row.cut_right(em(5.8F)), row};
  };
  const auto titles = columns_of(area.cut_top(em(1.2F)).inset(0, 0).cut_left(area.w - ImGui::GetStyle().ScrollbarSize));
  for (int i = 0; i < 3; ++i)
    view.canvas.text(titles[i],
                     std::array{"compare_view.change"_id, "compare_view.now"_id, "compare_view.baseline"_id}[i],
                     {Face::small, view.theme.dim, Align::right});
  Canvas::list(id, area, changes.size(), em(1.3F), std::nullopt, [&](size_t index, const Rect& row) {
    const auto& [key, label, before, now, reasons] = changes[index];
    const auto columns = columns_of({row.x, row.y, area.w - ImGui::GetStyle().ScrollbarSize, row.h});
    const Text change = now == before ? as_is("=")
                        : before == 0 ? Text("compare_view.new"_id)
                                      : as_is(fmt::format("× {:.3g}", now / before));
    view.canvas.name(fmt::format("{} {}", key, view.canvas.say(change)), row);
    view.canvas.text(columns[0], change,
                     {Face::small,
                      now == before  ? view.theme.dim
                      : now > before ? view.theme.orange
                                     : view.theme.blue,
                      Align::right});
    view.canvas.text(columns[1], as_is(app::to_words(now)), {Face::small, 0, Align::right});
    view.canvas.text(columns[2], as_is(app::to_words(before)), {Face::small, view.theme.dim, Align::right});
    view.canvas.text(columns[3], label, {face});
    if (!reasons.empty() && Canvas::hovered(row)) view.canvas.tooltip(joined("text.lines"_id, reasons));
  });
}

// Those that differ come first, and time before all.
std::vector<Change> changed_figures(const app::Settings& before, const app::Settings& now) {
  std::vector<Change> changes;
  for (const auto& [name, value] : now) {
    const auto old = before.find(name);
    const bool repeats_simulation =
        name.starts_with("measured.") && now.contains(name.substr(9)) && now.at(name.substr(9)) == value;
    const bool repeats_cycles = name.find("probed_cycles") != std::string::npos;
    if (old != before.end() && (old->second.real != 0 || value.real != 0) && !repeats_simulation && !repeats_cycles)
      changes.push_back({name, app::label_of_figure(name), old->second.real, value.real});
  }
  std::ranges::stable_sort(
      changes, {}, [](const Change& it) { return std::pair(!it.key.ends_with("cycles"), it.before == it.now); });
  return changes;
}

std::vector<Change> changed_lines(const std::vector<app::LineChange>& lines) {
  std::vector<Change> changes;
  changes.reserve(lines.size());
  for (const app::LineChange& it : lines) {
    changes.push_back({it.latest().text, as_is(it.latest().text), std::round(it.cycles_before),
                       std::round(it.cycles_after), it.reasons});
  }
  return changes;
}

Message what_differs(const app::Run& before, const app::Run& now, app::Language language) {
  std::vector<std::string> parts;
  if (before.scenario->title != now.scenario->title) parts.push_back(before.scenario->titles.in(language));
  if (before.gpu.name != now.gpu.name) parts.push_back(before.gpu.name);
  for (const app::Parameter& it : before.scenario->parameters) {
    const app::Number& value = before.settings.at(it.name);
    if (!now.settings.contains(it.name) || now.settings.at(it.name) != value)
      parts.push_back(fmt::format("{} = {}", it.name, value_label(it, value, language)));
  }
  if (!parts.empty()) return {"compare_view.had"_id, {{"settings", listed(parts)}}};
  return before.main.fingerprint == now.main.fingerprint ? "compare_view.same"_id : "compare_view.another_source"_id;
}

}  // namespace

void compare_view(const View& view, Rect area) {
  const std::shared_ptr<app::Explorer> baseline = view.session.baseline;
  const Rect top = area.cut_top(baseline ? area.h * 0.48F : em(5), gap());
  draw_sweep(view, area);
  Rect beside;
  Rect inside = view.card(baseline ? top.column(0, 2, gap()) : top, "compare_view.title"_id, {}, &beside);
  if (view.canvas.button_at(Align::right, beside, "compare_view.pin"_id, baseline ? 0 : view.theme.accent))
    view.session.baseline = std::make_shared<app::Explorer>(view.session.outcome().run, false, app::Selection());
  if (!baseline) return view.canvas.paragraph(inside, "compare_view.how"_id, {Face::body, view.theme.dim});
  if (view.canvas.button_at(Align::right, beside, "compare_view.unpin"_id)) view.session.baseline = nullptr;
  view.canvas.caption(inside, what_differs(baseline->run(), view.explorer.run(), view.language));
  view.canvas.legend(inside, {{view.theme.orange, "compare_view.more"_id}, {view.theme.blue, "compare_view.less"_id}});
  draw_changes(view, "figures", inside, changed_figures(baseline->figures(), view.explorer.figures()), Face::small);
  inside = view.card(top.column(1, 2, gap()), "compare_view.lines"_id);
  const auto is_sampled = [](const app::Explorer& it) { return it.run().main.simulated->trace.is_sampled(); };
  if (is_sampled(*baseline) || is_sampled(view.explorer))
    view.canvas.caption(inside, "compare_view.sampled"_id, {Face::small, view.theme.dim});
  draw_changes(view, "lines", inside, changed_lines(view.explorer.changes_since(*baseline)), Face::small_mono);
}

}  // namespace warploom::ui
