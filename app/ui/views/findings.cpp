// A list of findings, each of which can be clicked.
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

Message text_of(const Finding& finding) {
  Message text = finding.message;
  if (finding.line > 0) text = {"views.on_line"_id, {{"line", finding.line}, {"text", text}}};
  if (finding.count > 1) text = {"views.times"_id, {{"text", text}, {"count", finding.count}}};
  return text;
}

float text_width(float width) { return width - em(1.4F); }

// A mistake that one thread made, or a wrong element.
bool can_be_shown(const Finding& finding) {
  return finding.kind == FindingKind::wrong_output || (finding.severity == Severity::error && finding.thread);
}

float height_of(const Canvas& canvas, float width, const Finding& finding) {
  return canvas.height_of(text_of(finding), text_width(width), Face::small) + em(can_be_shown(finding) ? 2.2F : 0.4F);
}

}  // namespace

float height_of_findings(const Canvas& canvas, float width, const std::vector<Finding>& findings) {
  float height = 0;
  for (const Finding& finding : findings) height += height_of(canvas, width, finding);
  return height;
}

void draw_findings(const Frame& frame, const Rect& area, const std::vector<Finding>& findings,
                   const std::function<void(const Finding&)>& select,
                   const std::function<void(const Finding&)>& debug) {
  Canvas::list("findings", area, 1, std::max(height_of_findings(frame.canvas, area.w, findings), 1.0F), std::nullopt,
               [&](size_t, Rect all) {
                 for (const Finding& finding : findings) {
                   Rect row = all.cut_top(height_of(frame.canvas, area.w, finding) - em(0.3F), em(0.3F));
                   frame.canvas.name(fmt::format("finding {}", &finding - findings.data()), row);
                   if (Canvas::hovered(row)) Canvas::fill(row, frame.theme.control, 3);
                   if (Canvas::clicked(row)) select(finding);
                   Canvas::fill(row.cut_left(3, em(0.4F)), frame.theme.of(finding.severity));
                   if (debug && can_be_shown(finding)) {
                     Rect below = row.cut_bottom(em(1.6F));
                     if (frame.canvas.button_at(Align::left, below, "notes.show_me"_id)) debug(finding);
                   }
                   frame.canvas.paragraph({row.x, row.y, text_width(area.w), row.h}, text_of(finding), {Face::small});
                 }
               });
}

}  // namespace warploom::ui
