#include "app/ui/views/view.h"

#include <cmath>

#include "sim/core/text.h"

namespace warploom::ui {

std::string in_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:g} {}", bytes < 100 ? std::round(bytes * 10) / 10 : std::round(bytes), kUnits[unit]);
}

const Side& View::chosen_side(Rect& tabs) const {
  if (measured() == nullptr) return simulated();
  canvas.tabs(tabs, {"Simulated", "Measured"}, choices.side);
  return choices.side == 1 ? *measured() : simulated();
}

Rect Frame::card(const Rect& area, std::string_view title, const char* enlarges_to, Rect* beside_title) const {
  Canvas::fill(area, theme.panel, em(0.4F));
  Rect inside = area.inset(em(0.7F), em(0.4F));
  Rect top = inside.cut_top(em(1.5F), em(0.2F));
  if (enlarges_to != nullptr &&
      canvas.icon_button(top.cut_right(em(1.4F), em(0.2F)), fmt::format("Enlarge {}", enlarges_to), Icon::enlarge,
                         theme.panel)) {
    choices.view = enlarges_to;
  }
  canvas.text(top.cut_left(canvas.width_of(title, Face::bold), em()), title, {Face::bold});
  if (beside_title != nullptr) *beside_title = top;
  return inside;
}

void Frame::message(const Rect& area, std::string_view text) const {
  const Rect room = area.inset(std::max((area.w - em(26)) / 2, 0.0F), 0);
  canvas.paragraph(room.inset(0, std::max((area.h - canvas.height_of(text, room.w)) / 2 - 1, 0.0F)), text,
                   {Face::body, theme.dim, Align::centre});
}

void View::explain_no_detail(const Rect& area, const Side& side) const {
  message(area, is_measured(side)
                    ? "The probes did not follow this block. Run on a GPU while it is selected, and they will."
                : session.progress() != nullptr ? "Simulating this block in detail…"
                                                : "This block did not run: an error stopped the launch first.");
}

std::string View::lesson_text(const app::Words& words) const {
  return as_is(app::fill_in(words.in(language), explorer.run(), *session.outcome().quoted));
}

Colour View::colour_of_block(const Side& side, uint64_t block) const {
  const Dim3 place = side.trace.shape.grid.position_of(block);
  return theme.series(place.x + 2 * place.y + place.z);
}

std::string View::warp_name() const {
  return fmt::format("block {}, warp {}", simulated().trace.shape.grid.name_of(selection().block), selection().warp);
}

std::string View::source_text(const Side& side, int instruction) const {
  const std::string& file = side.kernel()->module->file_of(instruction);
  const int line = side.kernel()->instruction(instruction).source.line;
  const std::vector<app::LineFigures>& lines = explorer.lines();
  const auto found =
      std::ranges::find_if(lines, [&](const app::LineFigures& it) { return it.line == line && it.file == file; });
  return found == lines.end() || found->text.empty() ? side.kernel()->module->spelling(instruction) : found->text;
}

}  // namespace warploom::ui
