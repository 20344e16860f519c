// What the launch left behind, on each side: its printed text and its buffers, with the wrong elements marked.
#include <cmath>
#include <numeric>

#include "app/ui/debugger/debugger.h"
#include "app/ui/views/array_shape.h"
#include "app/ui/views/matrix_table.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostSamples = 4096;     // that a trace keeps of a buffer, evenly spread
constexpr uint64_t kRowsInAPage = 16384;  // beyond which a float cannot hold how far a list has scrolled

bool differ(double a, double b) { return a != b && !(std::isnan(a) && std::isnan(b)); }

// One side of one buffer: every element if the run has them, and otherwise a trace's samples.
struct Shelf {
  const app::Sides::Array& array;
  const BufferSummary& summary;
  const app::BufferResult* whole;
  const std::vector<double>* others;   // the other side's samples, if it has any
  const app::BufferResult* simulated;  // null if the run has not kept it
  Region region;
  app::ArrayShape shape;

  bool is_matrix() const { return !shape.extents.empty() && cells() == array.count; }
  uint64_t sampling() const { return array.count / kMostSamples | 1; }
  uint64_t step() const { return whole != nullptr ? 1 : sampling(); }
  uint64_t cells() const { return whole != nullptr ? array.count : summary.samples.size(); }
  double value(uint64_t cell) const {
    return whole != nullptr ? load_element(array.element, &whole->got[cell * bytes_of(array.element)])
                            : summary.samples[cell];
  }
  // The GPU's value is as wrong as the simulator's if it is the same.
  bool is_wrong(uint64_t cell) const {
    if (simulated == nullptr || !simulated->is_wrong(cell * step())) return false;
    return whole != nullptr || (others != nullptr && !differs(cell));
  }
  bool differs(uint64_t cell) const {
    const uint64_t index = cell * step();
    return others != nullptr && index % sampling() == 0 && index / sampling() < others->size() &&
           differ(value(cell), (*others)[index / sampling()]);
  }
  // The first that is wrong, or else that differs from the other side's.
  std::optional<uint64_t> first_of_note() const {
    if (simulated != nullptr && !simulated->wrong.empty()) return simulated->wrong.front() / step();
    for (uint64_t cell = 0; others != nullptr && cell < cells(); cell += sampling() / step()) {
      if (differs(cell)) return cell;
    }
    return std::nullopt;
  }
};

void choose_element(const View& view, size_t buffer, uint64_t index) {
  view.choices.element = {buffer, index};
  view.session.debugging().ask(buffer, index);
}

void draw_element(const View& view, const Rect& cell, const Shelf& shelf, size_t buffer, uint64_t at, Face face) {
  const Theme& theme = view.theme;
  const std::string name = fmt::format("{}[{}]", shelf.array.name, at * shelf.step());
  Canvas::fill(cell,
               shelf.is_wrong(at)  ? theme.faded(theme.red)
               : shelf.differs(at) ? theme.faded(theme.orange)
                                   : theme.background,
               2);
  const Style style{face, 0, Align::right};
  const std::string exact = shelf.whole != nullptr ? shelf.whole->got_at(at) : fmt::format("{:.17g}", shelf.value(at));
  is_float(shelf.array.element) ? view.canvas.number(cell.inset(3, 0), shelf.value(at), style)
                                : view.canvas.text(cell.inset(3, 0), as_is(exact), style);
  if (shelf.whole == nullptr) {
    if (shelf.is_wrong(at)) view.canvas.name("measured wrong " + name, cell);
    return;
  }
  view.canvas.name(shelf.is_wrong(at) ? "wrong " + name : name, cell);
  const debug::History* history = view.session.debugging().history();
  if (view.choices.element == std::pair(buffer, at) || (history != nullptr && history->element == name))
    view.canvas.mark_selected(cell);
  if (!Canvas::hovered(cell)) return;
  const Message equation =
      shelf.is_wrong(at) ? Message("output_view.wrong_value"_id,
                                   {{"element", name}, {"got", exact}, {"expected", shelf.whole->expected_at(at)}})
                         : Message("debug.equals"_id, {{"name", name}, {"value", exact}});
  view.canvas.tooltip(joined("text.lines"_id, std::array{equation, Message("why.click"_id)}));
  if (Canvas::clicked(cell)) choose_element(view, buffer, at);
}

void draw_heading(const View& view, Rect row, const Shelf& shelf, size_t buffer, Face face) {
  if (shelf.whole != nullptr && !shelf.whole->wrong.empty()) {
    const std::vector<uint64_t>& wrong = shelf.whole->wrong;
    const bool is_chosen = view.choices.element && view.choices.element->first == buffer;
    const auto next = is_chosen ? std::ranges::upper_bound(wrong, view.choices.element->second) : wrong.begin();
    Rect buttons = row.inset(0, 2);
    if (view.canvas.button_at(
            Align::right, buttons,
            is_chosen && next != wrong.end() ? "output_view.next_wrong"_id : "output_view.first_wrong"_id))
      choose_element(view, buffer, next != wrong.end() ? *next : wrong.front());
    row.w = buttons.w;
  }
  if (shelf.whole != nullptr && !shelf.whole->expected.empty()) {
    const size_t wrong = shelf.whole->wrong.size();
    const Text verdict =
        wrong == 0 ? Text("output_view.as_expected"_id) : Text("output_view.wrong"_id, {{"count", wrong}});
    view.canvas.text(row.cut_right(view.canvas.width_of(verdict, Face::small) + 1, em(0.5F)), verdict,
                     {Face::small, wrong == 0 ? view.theme.green : view.theme.red});
  }
  offer_shapes(view, row, shelf.region);
  const std::string heading =
      fmt::format("{}: {} {}, Σ = {:.9g}", shelf.array.name, size_in_words(shelf.shape, int64_t(shelf.array.count)),
                  name_of(shelf.array.element), shelf.summary.sum);
  view.canvas.text(row,
                   shelf.cells() < shelf.array.count
                       ? Text("output_view.sampled"_id, {{"buffer", heading}, {"step", shelf.step()}})
                       : as_is(heading),
                   {face});
}

// On its map, greater values are stronger.
void draw_as_matrix(const View& view, const Rect& area, const Shelf& shelf, size_t buffer,
                    std::optional<uint64_t> focus) {
  const Theme& theme = view.theme;
  double least = INFINITY;
  double most = -INFINITY;
  for (const double value : shelf.summary.samples) {
    if (std::isfinite(value)) least = std::min(least, value), most = std::max(most, value);
  }
  const auto colour_of = [&](int64_t at) {
    if (shelf.is_wrong(at) || shelf.differs(at)) return shelf.is_wrong(at) ? theme.red : theme.orange;
    const double share = (shelf.value(at) - least) / (most - least);
    return mix(theme.empty, theme.neutral, std::isnan(share) ? 0 : float(std::clamp(share, 0.0, 1.0)));
  };
  draw_matrix_table(
      view, area,
      {int64_t(shelf.array.count), shelf.shape.extents, focus, colour_of,
       [&](int64_t at, const Rect& cell) { draw_element(view, cell, shelf, buffer, at, Face::small_mono); },
       shelf.whole != nullptr ? std::span(shelf.whole->wrong) : std::span<const uint64_t>()});
}

void draw_shelf(const View& view, Rect area, const Shelf& shelf, size_t buffer, uint64_t columns, float row_height) {
  const Face face = row_height > em(1.5F) ? Face::mono : Face::small_mono;
  Rect top = area.cut_top(em(1.9F));
  const bool is_chosen = shelf.whole != nullptr && view.choices.element && view.choices.element->first == buffer;
  const std::optional<uint64_t> focus = is_chosen ? view.choices.element->second : shelf.first_of_note();
  if (shelf.is_matrix()) {
    draw_heading(view, top, shelf, buffer, face);
    return draw_as_matrix(view, area, shelf, buffer, focus);
  }
  const uint64_t rows = divide_up(shelf.cells(), columns);
  const uint64_t first_row = std::min(focus.value_or(0) / columns, rows) / kRowsInAPage * kRowsInAPage;
  if (rows > kRowsInAPage) {
    Rect buttons = top.cut_right(em(3.6F)).inset(0, 2);
    const int way =
        int(view.canvas.icon_button(buttons.cut_right(em(1.5F), 2), "output_view.page_on"_id, Icon::forward)) -
        int(view.canvas.icon_button(buttons.cut_right(em(1.5F)), "output_view.page_back"_id, Icon::back));
    if (const uint64_t row = first_row + way * kRowsInAPage; way != 0 && row < rows)
      view.choices.element = {buffer, row * columns};
  }
  draw_heading(view, top, shelf, buffer, face);
  const float label_width = view.canvas.width_of(as_is(fmt::format("[{}]", shelf.array.count)), Face::small_mono) + 1;
  Canvas::list("elements", area, std::min(rows - first_row, kRowsInAPage), row_height,
               focus ? std::optional(*focus / columns - first_row) : std::nullopt, [&](size_t index, Rect row) {
                 const uint64_t first = (first_row + index) * columns;
                 view.canvas.text(row.cut_left(std::max(label_width, em(2.6F)), em(0.4F)),
                                  as_is(fmt::format("[{}]", first * shelf.step())),
                                  {Face::small_mono, view.theme.dim, Align::right});
                 for (uint64_t at = first; at < std::min(first + columns, shelf.cells()); ++at)
                   draw_element(view, row.column(float(at - first), float(columns), 2).inset(0, 1), shelf, buffer, at,
                                face);
               });
}

// Each buffer scrolls by itself. Those that need less than an equal share of the room leave the rest to the others.
void draw_buffers(const View& view, const Rect& area, const app::Sides& sides, const Side& side) {
  const std::vector<BufferSummary>& buffers = side.trace.buffers;
  const Side* other = is_measured(side) ? sides.simulated.get() : sides.measured.get();
  const uint64_t columns = std::bit_floor(uint64_t(std::max((area.w - em(4)) / em(3.6F), 1.0F)));
  std::vector<Shelf> shelves;
  float rows = 0;
  for (size_t i = 0; i < std::min(buffers.size(), sides.arrays.size()); ++i) {
    const bool has_other = other != nullptr && i < other->trace.buffers.size() &&
                           other->trace.buffers[i].samples.size() == buffers[i].samples.size();
    const Region region = region_for(side, sides.arrays[i]);
    shelves.push_back({sides.arrays[i], buffers[i],
                       sides.outputs && !is_measured(side) ? &sides.outputs->buffers[i] : nullptr,
                       has_other ? &other->trace.buffers[i].samples : nullptr,
                       sides.outputs ? &sides.outputs->buffers[i] : nullptr, region, shape_on_show(view, region)});
    rows += float(divide_up(shelves.back().cells(), columns) + 1);
  }
  const float row_height = em(rows * em(2) < area.h ? 2 : 1.3F);
  const auto height_of = [&](const Shelf& it, float most) {
    if (it.is_matrix())
      return std::min(em(2) + height_of_rows(divide_up(int64_t(it.cells()), it.shape.extents.back())), most);
    return std::min(em(2) + row_height * float(divide_up(it.cells(), columns)), most);
  };
  const auto height_of_all = [&](float most) {
    return std::transform_reduce(shelves.begin(), shelves.end(), 0.0F, std::plus(),
                                 [&](const Shelf& it) { return height_of(it, most); });
  };
  float most = em(2) + 3 * row_height;
  while (most < area.h && height_of_all(most + row_height) <= area.h) most += row_height;
  Canvas::list("buffers", area, 1, std::max(height_of_all(most), 1.0F), std::nullopt, [&](size_t, Rect all) {
    for (size_t i = 0; i < shelves.size(); ++i) {
      ImGui::PushID(int(i));
      draw_shelf(view, all.cut_top(height_of(shelves[i], most)), shelves[i], i, columns, row_height);
      ImGui::PopID();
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
  const app::Run& run = view.explorer.run();
  const app::Sides& sides = run.twin && view.explorer.threads() != nullptr ? *view.explorer.threads() : run.main;
  app::Debugging& debugging = view.session.debugging();
  const Message trouble = !view.choices.element || debugging.history() != nullptr
                              ? Message()
                              : sentences({debugging.problem(), debugging.notice()});
  const Message sentence = !trouble.empty() ? trouble
                           : sides.measured ? sides.comparison()->summary()
                                            : "output_view.about"_id;
  // A key for what was never looked for would suggest that none was found.
  std::vector<Canvas::Key> keys;
  if (sides.outputs && std::ranges::any_of(sides.outputs->buffers, [](const auto& it) { return !it.expected.empty(); }))
    keys.emplace_back(view.theme.faded(view.theme.red), "output_view.not_expected"_id);
  if (sides.measured && !sides.arrays.empty())
    keys.emplace_back(view.theme.faded(view.theme.orange), "output_view.differs"_id);
  Rect below = area;
  if (!keys.empty()) view.canvas.legend(below, keys);
  view.canvas.caption(below, sentence);
  area.h = below.h - gap();
  const debug::History* history = debugging.history();
  const float count = sides.measured || history != nullptr ? 2 : 1;
  draw_side(view, view.card(area.column(0, count, gap()), "views.simulated_title"_id), sides, *sides.simulated);
  if (history != nullptr) {
    draw_history(view, area.column(1, count, gap()), *history);
  } else if (sides.measured) {
    draw_side(view, view.card(area.column(1, count, gap()), title_of(*sides.measured)), sides, *sides.measured);
  }
}

}  // namespace warploom::ui
