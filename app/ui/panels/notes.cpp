#include "app/ui/panels/panels.h"
#include "app/workspace/figures.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostPrintedBytes = 4000;

Rect section(const View& view, Rect& area, float height, std::string_view title) {
  Rect room = area.cut_bottom(height + em(2), em(0.3F));
  Canvas::line(room.min(), {room.right(), room.y}, view.theme.control);
  view.canvas.text(room.cut_top(em(2)), title, {Face::bold});
  return room;
}

void draw_findings(const View& view, Rect& area, float most_height) {
  struct Note {
    std::string text;
    const Finding* finding;
    float height;
  };
  const float width = area.w - em(1.4F);
  std::vector<Note> notes;
  float total = 0;
  for (const Finding& finding : view.explorer.findings()) {
    const std::string text =
        fmt::format("Line {}: {}{}", finding.line, finding.message,
                    finding.count > 1 ? fmt::format(" ({} times)", with_commas(finding.count)) : "");
    total += notes.emplace_back(text, &finding, view.canvas.height_of(text, width, Face::small) + em(0.4F)).height;
  }
  if (const std::string& printed = view.explorer.run().main.simulated->trace.printed; !printed.empty()) {
    const std::string text = "Printed:\n" + printable(printed.substr(0, kMostPrintedBytes)) +
                             (printed.size() > kMostPrintedBytes ? "…" : "");
    total += notes.emplace_back(text, nullptr, view.canvas.height_of(text, width, Face::small_mono) + em(0.4F)).height;
  }
  const Rect room = section(view, area, std::min(total, most_height), notes.empty() ? "No findings" : "Findings");
  Canvas::list("findings", room, 1, std::max(total, 1.0F), std::nullopt, [&](size_t, Rect all) {
    for (const Note& note : notes) {
      Rect row = all.cut_top(note.height - em(0.3F), em(0.3F));
      view.canvas.name(fmt::format("finding {}", &note - notes.data()), row);
      if (note.finding != nullptr && Canvas::clicked(row)) view.explorer.select_finding(*note.finding);
      Canvas::fill(row.cut_left(3, em(0.4F)),
                   note.finding != nullptr ? view.theme.of(note.finding->severity) : view.theme.blue);
      view.canvas.paragraph({row.x, row.y, width, row.h}, note.text,
                            {note.finding != nullptr ? Face::small : Face::small_mono});
    }
  });
}

void draw_tour(const View& view, Rect& area) {
  const app::Run& run = view.explorer.run();
  const std::vector<app::TourStep>& steps = run.scenario->steps;
  const size_t index = std::min(view.session.step(), steps.size() - 1);
  // The words are true only at the step's own settings.
  const bool is_there =
      run.settings == run.scenario->settings_with(steps[index].settings) && view.explorer.threads() == &run.main;
  const std::string text = is_there ? app::fill_in(steps[index].text, run)
                                    : "You have left this step's settings. Explore freely, or return to it.";
  const float height = view.canvas.height_of(text, area.w) + 1;
  Rect room = section(view, area, height + em(2.5F), fmt::format("What to see   {} / {}", index + 1, steps.size()));
  view.canvas.paragraph(room.cut_top(height, em(0.4F)), text, {Face::body, is_there ? 0 : view.theme.dim});
  Rect buttons = room.cut_top(em(1.9F));
  std::optional<size_t> next;
  if (view.canvas.button(buttons.cut_left(em(4.8F), gap()), "Back", 0, index > 0)) next = index - 1;
  if (view.canvas.button(buttons.cut_left(em(4.8F), gap()), "Next", index + 1 < steps.size() ? view.theme.accent : 0,
                         index + 1 < steps.size()))
    next = index + 1;
  if (!is_there && view.canvas.button(buttons.cut_left(em(4.8F)), "Return")) next = index;
  if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_PageDown) && index + 1 < steps.size())
    next = index + 1;
  if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_PageUp) && index > 0) next = index - 1;
  if (!next) return;
  view.session.go_to_step(*next);
  view.choices.view = steps[*next].view;
}

}  // namespace

void notes_panel(const View& view, Rect& area, float most_height) {
  draw_findings(view, area, most_height);
  if (!view.explorer.run().scenario->steps.empty()) draw_tour(view, area);
}

}  // namespace warploom::ui
