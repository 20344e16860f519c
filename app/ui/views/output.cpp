// What the launch left behind, on each side: its printed text and its buffers.
#include <cmath>

#include "app/ui/views/view.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostValues = 64;
constexpr size_t kMostSamples = 4096;  // that a trace keeps of a buffer, evenly spread

bool differ(double a, double b) { return a != b && !(std::isnan(a) && std::isnan(b)); }

// 0 if there is none.
size_t first_difference(const std::vector<double>& a, const std::vector<double>& b) {
  const auto found = std::ranges::mismatch(a, b, std::not_fn(differ)).in1;
  return found == a.end() ? 0 : found - a.begin();
}

struct Row {
  Text heading;
  size_t buffer = 0;
  size_t first = 0;  // sample
};

void draw_buffers(const View& view, const Rect& area, const app::Sides& sides, const Side& side) {
  const std::vector<BufferSummary>& buffers = side.trace.buffers;
  const Side* other = is_measured(side) ? sides.simulated.get() : sides.measured.get();
  const size_t columns = std::bit_floor(size_t(std::max((area.w - em(4)) / em(3.6F), 1.0F)));
  // The other side's samples, or these again if it has none to compare.
  const auto counterpart = [&](size_t i) -> const std::vector<double>& {
    const bool has_other = other != nullptr && i < other->trace.buffers.size() &&
                           other->trace.buffers[i].samples.size() == buffers[i].samples.size();
    return (has_other ? other->trace.buffers : buffers)[i].samples;
  };
  std::vector<Row> rows;
  for (size_t i = 0; i < std::min(buffers.size(), sides.arrays.size()); ++i) {
    const std::string heading =
        fmt::format("{}: {} × {}, Σ = {:.9g}", buffers[i].name, with_commas(sides.arrays[i].count),
                    name_of(sides.arrays[i].element), buffers[i].sum);
    rows.push_back(
        {buffers[i].samples.size() < sides.arrays[i].count
             ? Text("output_view.sampled"_id, {{"buffer", heading}, {"step", sides.arrays[i].count / kMostSamples | 1}})
             : as_is(heading)});
    const std::vector<double>& values = buffers[i].samples;
    const size_t start = first_difference(values, counterpart(i)) / kMostValues * kMostValues;
    for (size_t first = start; first < std::min(values.size(), start + kMostValues); first += columns)
      rows.push_back({{}, i, first});
  }
  const bool has_room = float(rows.size()) * em(2) < area.h;
  const Face face = has_room ? Face::mono : Face::small_mono;
  Canvas::list("buffers", area, rows.size(), em(has_room ? 2 : 1.3F), std::nullopt, [&](size_t index, Rect row) {
    const auto& [heading, buffer, first] = rows[index];
    if (!heading.empty()) return view.canvas.text(row, heading, {face, view.theme.blue});
    const std::vector<double>& values = buffers[buffer].samples;
    view.canvas.text(row.cut_left(em(3.6F), em(0.4F)),
                     as_is(fmt::format("[{}]", first * (sides.arrays[buffer].count / kMostSamples | 1))),
                     {Face::small_mono, view.theme.dim, Align::right});
    for (size_t at = first; at < std::min(first + columns, values.size()); ++at) {
      const Rect cell = row.column(float(at - first), float(columns), 2).inset(0, 1);
      const bool differs = differ(values[at], counterpart(buffer)[at]);
      Canvas::fill(cell, differs ? view.theme.faded(view.theme.orange) : view.theme.background, 2);
      const Style style{face, 0, Align::right};
      is_float(sides.arrays[buffer].element)
          ? view.canvas.number(cell.inset(3, 0), values[at], style)
          : view.canvas.text(cell.inset(3, 0), as_is(fmt::format("{:.17g}", values[at])), style);
    }
  });
}

void draw_side(const View& view, Rect area, const app::Sides& sides, const Side& side) {
  ImGui::PushID(name_of(side));
  if (!side.trace.printed.empty())
    draw_printed(view.canvas, area.cut_top(area.h * (side.trace.buffers.empty() ? 1 : 0.6F), gap()),
                 side.trace.printed);
  draw_buffers(view, area, sides, side);
  ImGui::PopID();
}

}  // namespace

void draw_printed(const Canvas& canvas, const Rect& area, std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  Canvas::list("printed", area, lines.size(), std::clamp(area.h / float(lines.size() + 1), em(0.95F), em(1.2F)),
               std::nullopt, [&](size_t index, const Rect& row) {
                 canvas.text(row, as_is(printable(lines[index].substr(0, 400))), {Face::small_mono});
               });
}

void output_view(const View& view, Rect area) {
  const app::Sides& sides = view.explorer.threads() != nullptr ? *view.explorer.threads() : view.explorer.run().main;
  const Message sentence = sides.measured ? view.explorer.comparison()->summary() : "output_view.about"_id;
  Rect inside =
      view.card(area.cut_top(view.canvas.height_of(sentence, area.w - em(1.4F)) + em(4), gap()), "view.output"_id);
  view.canvas.legend(inside, {{view.theme.faded(view.theme.orange), "output_view.differs"_id}});
  view.canvas.paragraph(inside, sentence);
  const float count = sides.measured ? 2 : 1;
  draw_side(view, view.card(area.column(0, count, gap()), "views.simulated_title"_id), sides, *sides.simulated);
  if (sides.measured)
    draw_side(view, view.card(area.column(1, count, gap()), title_of(*sides.measured)), sides, *sides.measured);
}

}  // namespace warploom::ui
