// Beside the variables: the call stack, the breakpoints and watchpoints, and shared memory.
#include "app/debug/wording.h"
#include "app/ui/debugger/debugger.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr size_t kMostCallsInSight = 4;
constexpr size_t kMostTrapsInSight = 4;

// Returns true if its cross is clicked.
bool draw_trap(const View& view, Rect& row, const Text& label, Colour colour, const std::string& name) {
  const Rect cross = row.cut_right(em(1.2F), em(0.2F));
  view.canvas.text(cross, as_is("×"),
                   {Face::body, Canvas::hovered(cross) ? view.theme.red : view.theme.dim, Align::right});
  view.canvas.name("remove " + name, cross);
  Canvas::fill({row.x, row.centre().y - em(0.3F), em(0.6F), em(0.6F)}, colour, em(0.3F));
  row.cut_left(em(1));
  view.canvas.text(row.cut_left(view.canvas.width_of(label, Face::small) + 1, em(0.5F)), label, {Face::small});
  return Canvas::clicked(cross);
}

// One row of cells, or with none the heading of a variable.
struct MemoryRow {
  std::string label;
  std::vector<std::pair<std::string, const debug::Datum*>> cells;
};

void add_memory_rows(const std::string& name, size_t own, const debug::Datum& value, size_t across,
                     std::vector<MemoryRow>& rows) {
  if (value.parts.empty()) return rows.push_back({name.substr(own), {{name, &value}}});
  for (size_t i = 0; i < value.parts.size(); ++i) {
    const debug::Datum& part = value.parts[i];
    const std::string whole = name + (part.name.empty() ? fmt::format("[{}]", i) : "." + part.name);
    if (!part.parts.empty() || !part.name.empty()) {
      add_memory_rows(whole, own, part, across, rows);
      continue;
    }
    if (i % across == 0) rows.push_back({whole.substr(own)});
    rows.back().cells.emplace_back(whole, &part);
  }
}

void draw_memory_cell(const View& view, const Rect& cell, const std::string& name, const debug::Datum& value,
                      const debug::Sight& sight) {
  const bool is_set = !value.is(debug::Datum::Kind::absent);
  Canvas::fill(cell, view.theme.background, 2);
  const Style style{Face::small_mono, is_set ? 0 : view.theme.dim, Align::right};
  const double* real = is_set ? std::get_if<double>(&value.number) : nullptr;
  real != nullptr ? view.canvas.number(cell.inset(2, 0), *real, style)
                  : view.canvas.text(cell.inset(2, 0), as_is(is_set ? value.text : "·"), style);
  view.canvas.name(name + " = " + value.text, cell);
  if (!Canvas::hovered(cell)) return;
  const Message equation("debug.equals"_id, {{"name", name}, {"value", debug::describe_value(value)}});
  view.canvas.tooltip(joined("text.lines"_id, std::array{equation, Message("why.click"_id)}));
  if (Canvas::clicked(cell) && value.address != 0)
    view.session.debugging().ask(
        debug::Question{value.address, sight.position.block, sight.table.rows[sight.thread].time});
}

}  // namespace

void draw_calls(const View& view, Rect& area, const debug::Sight& sight) {
  const float height = em(1.3F);
  const Rect inside =
      view.card(area.cut_top(em(2.6F) + height * float(std::min(sight.calls.size(), kMostCallsInSight)), gap()),
                "debug.calls"_id);
  Canvas::list("calls", inside, sight.calls.size(), height, sight.call, [&](size_t index, Rect row) {
    const debug::Sight::Call& call = sight.calls[index];
    if (index == sight.call && sight.calls.size() > 1) Canvas::fill(row, view.theme.highlight, 3);
    view.canvas.name("call " + call.function, row);
    if (Canvas::clicked(row)) view.session.debugging().choose_call(index);
    row = row.inset(em(0.2F), 0);
    const Text where(call.is_inlined ? "debug.inlined_line"_id : "why.line"_id, {{"line", call.line}});
    view.canvas.text(row.cut_right(view.canvas.width_of(where, Face::small) + 1, em(0.4F)), where,
                     {Face::small, view.theme.dim});
    view.canvas.text(row, as_is(call.function), {Face::small_mono});
  });
}

void draw_traps(const View& view, Rect& area) {
  app::Debugging& debugging = view.session.debugging();
  auto& [breakpoints, watchpoints] = debugging.traps;
  const size_t count = breakpoints.size() + watchpoints.size();
  const float height = em(1.7F);
  Rect beside;
  const Rect inside = view.card(area.cut_top(em(2.6F) + height * float(std::min(count, kMostTrapsInSight)), gap()),
                                "debug.traps"_id, {}, &beside);
  if (std::string& text = view.choices.new_watchpoint;
      view.canvas.entry(beside.cut_right(std::min(beside.w, em(17))), "watchpoint", "debug.watchpoint_hint"_id, text))
    watchpoints.push_back({std::string(trimmed(std::exchange(text, ""))), debugging.sight()->position.block});
  std::optional<size_t> removed;
  Canvas::list("traps", inside, count, height, std::nullopt, [&](size_t index, Rect row) {
    if (index >= breakpoints.size()) {
      const std::string& element = watchpoints[index - breakpoints.size()].element;
      if (draw_trap(view, row, {"debug.on_write"_id, {{"element", element}}}, view.theme.violet, element))
        removed = index;
      return;
    }
    debug::Breakpoint& it = breakpoints[index];
    if (draw_trap(view, row, {"why.line"_id, {{"line", it.line}}}, view.theme.red, fmt::format("line {}", it.line)))
      removed = index;
    if (view.canvas.entry(row.inset(0, 2), fmt::format("condition {}", it.line), "debug.condition_hint"_id,
                          it.condition))
      debugging.run_to_trap(1);
  });
  if (removed && *removed >= breakpoints.size()) {
    watchpoints.erase(watchpoints.begin() + int(*removed - breakpoints.size()));
  } else if (removed) {
    breakpoints.erase(breakpoints.begin() + int(*removed));
  }
}

void draw_shared_variables(const View& view, Rect area, const debug::Sight& sight) {
  Rect beside;
  area = view.card(area, "debug.shared"_id, {}, &beside);
  view.canvas.text(beside, {"debug.as_warp_finds"_id, {{"warp", sight.warp}}}, {Face::small, view.theme.dim});
  const size_t across = std::bit_floor(size_t(std::max((area.w - em(4.6F)) / em(2.2F), 1.0F)));
  std::vector<MemoryRow> rows;
  for (const debug::Datum& it : sight.memory) {
    rows.push_back({it.name});
    add_memory_rows(it.name, it.name.size(), it, across, rows);
  }
  const auto letters = float(std::ranges::max(rows, {}, [](const MemoryRow& it) {
                               return it.cells.empty() ? 0 : it.label.size();
                             }).label.size());
  const float label_width = letters * view.canvas.width_of(as_is("m"), Face::small_mono) + 1;
  Canvas::list("shared", area, rows.size(), em(1.25F), std::nullopt, [&](size_t index, Rect row) {
    const auto& [label, cells] = rows[index];
    if (cells.empty()) return view.canvas.text(row, as_is(label), {Face::small_mono, view.theme.blue});
    view.canvas.text(row.cut_left(label_width, em(0.3F)), as_is(label),
                     {Face::small_mono, view.theme.dim, Align::right});
    for (size_t i = 0; i < cells.size(); ++i)
      draw_memory_cell(
          view, row.column(float(i), float(cells.size() == 1 ? std::min<size_t>(across, 3) : across), 2).inset(0, 1),
          cells[i].first, *cells[i].second, sight);
  });
}

}  // namespace warploom::ui
