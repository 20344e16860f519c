#include "app/ui/debugger/debugger.h"
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

Rect section(const View& view, Rect& area, float height, const Text& title, Colour colour = 0) {
  Rect room = area.cut_bottom(height + em(2), em(0.3F));
  Canvas::line(room.min(), {room.right(), room.y}, view.theme.control);
  view.canvas.text(room.cut_top(em(2)), title, {Face::bold, colour});
  view.canvas.name(view.canvas.say(title), room);
  return room;
}

// What a verdict names: the first mistake that a thread made, or else the first wrong element.
std::optional<Finding> mistake_in(const View& view) {
  const std::vector<Finding>& findings = view.explorer.findings();
  if (!findings.empty() && findings.front().severity == Severity::error && findings.front().block)
    return findings.front();
  const app::Sides& main = view.explorer.run().main;
  for (size_t i = 0; main.outputs && i < main.outputs->buffers.size(); ++i) {
    if (!main.outputs->buffers[i].wrong.empty())
      return finding_about(main.outputs->buffers[i], main.simulated->code->file);
  }
  return std::nullopt;
}

void draw_verdict(const View& view, Rect& area) {
  const auto [verdict, problem] = view.session.verdict();
  const bool fails = verdict && !verdict->passes();
  const bool is_elsewhere = fails && !verdict->settings.empty() && verdict->settings != view.explorer.run().settings;
  const std::optional<Finding> mistake = fails && !is_elsewhere ? mistake_in(view) : std::nullopt;
  const Message& text = fails ? verdict->reason : problem;
  const float height = std::min(view.canvas.height_of(text, area.w, Face::small) + 1, em(9));
  Rect room = section(view, area, height + (is_elsewhere || mistake ? em(2.2F) : 0),
                      !verdict ? "notes.marking"_id
                      : fails  ? "notes.fails"_id
                               : "notes.passes"_id,
                      !verdict ? view.theme.dim
                      : fails  ? view.theme.red
                               : view.theme.green);
  view.canvas.paragraph(room.cut_top(height, em(0.3F)), text, {Face::small});
  if ((is_elsewhere || mistake) && view.canvas.button_at(Align::left, room, "notes.show_me"_id)) {
    view.choices.awaits_mistake = true;
    if (is_elsewhere) view.session.set(verdict->settings);
  }
  if (!is_elsewhere && std::exchange(view.choices.awaits_mistake, false) && mistake) show_in_debugger(view, *mistake);
}

}  // namespace

void notes_panel(const View& view, Rect& area, float most_height) {
  if (view.is_veiled) return;
  if (view.session.outcome().loaded->task) draw_verdict(view, area);
  const std::string& printed = view.explorer.run().main.simulated->trace.printed;
  if (!printed.empty() && view.choices.view != ViewKind::output) {
    const Rect room =
        section(view, area, em(1.1F) * float(std::min<ptrdiff_t>(std::ranges::count(printed, '\n') + 1, 3)),
                "notes.printed"_id);
    if (view.canvas.icon_button({room.right() - em(1.4F), room.y - em(1.7F), em(1.4F), em(1.4F)},
                                {"views.enlarge"_id, {{"view", traits_of(ViewKind::output).title}}}, Icon::enlarge,
                                view.theme.panel))
      view.choices.view = ViewKind::output;
    draw_printed(view.canvas, room, printed);
  }
  const std::vector<Finding>& findings = view.explorer.findings();
  const float height = std::min(height_of_findings(view.canvas, area.w, findings), most_height);
  draw_findings(
      view,
      section(view, area, height,
              findings.empty() ? "notes.no_findings"_id : Text("notes.findings"_id, {{"count", findings.size()}})),
      findings, [&](const Finding& finding) { view.explorer.select_finding(finding); },
      [&](const Finding& finding) { show_in_debugger(view, finding); });
}

}  // namespace warploom::ui
