// Threads against variables.
#include <numeric>

#include "app/debug/wording.h"
#include "app/ui/debugger/debugger.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

using debug::Datum;
using debug::Table;
using RowState = Table::Row::State;

constexpr size_t kMostPartsApart = 4;  // of an array that gets a column for each element
constexpr size_t kMostLettersInACell = 28;

// One column on screen: a value, or one part of it.
struct Strand {
  std::string title;
  size_t column = 0;
  std::vector<size_t> path;

  const Datum* in(const Table::Row& row) const {
    const Datum* it = column < row.values.size() ? &row.values[column] : nullptr;
    for (const size_t part : path) it = it != nullptr && part < it->parts.size() ? &it->parts[part] : it;
    return it;
  }
};

void add_strands(const Strand& whole, const Datum& value, std::vector<Strand>& strands) {
  if (value.parts.empty() || value.count > kMostPartsApart) return strands.push_back(whole);
  for (size_t i = 0; i < value.parts.size(); ++i) {
    Strand part = whole;
    part.title += value.is(Datum::Kind::array) ? fmt::format("[{}]", i) : "." + value.parts[i].name;
    part.path.push_back(i);
    add_strands(part, value.parts[i], strands);
  }
}

std::vector<Strand> strands_of(const debug::Sight& sight) {
  std::vector<Strand> strands;
  for (size_t i = 0; i < sight.table.columns.size(); ++i)
    add_strands({sight.table.columns[i].text, i}, sight.table.rows[sight.thread].values[i], strands);
  return strands;
}

Text words_in_cell(const Datum* value) {
  return value == nullptr ? Text() : value->is(Datum::Kind::absent) ? Text(value->why) : as_is(value->text);
}

// A parameter that every thread has alike needs no column.
std::vector<std::string> take_common(const debug::Sight& sight, std::vector<Strand>& strands) {
  std::vector<std::string> common;
  std::erase_if(strands, [&](const Strand& it) {
    const std::string& text = it.in(sight.table.rows[sight.thread])->text;
    const bool is_common = sight.table.columns[it.column].kind == Table::Column::Kind::parameter && !text.empty() &&
                           std::ranges::all_of(sight.table.rows, [&](const Table::Row& row) {
                             return row.state != RowState::here || it.in(row)->text == text;
                           });
    if (is_common) common.push_back(it.title + " = " + text);
    return is_common;
  });
  return common;
}

class VariableTable {
 public:
  VariableTable(const View& view, const debug::Sight& sight, std::vector<Strand> strands)
      : view_(view),
        sight_(sight),
        debugging_(view.session.debugging()),
        strands_(std::move(strands)),
        rows_(sight.table.rows) {
    const size_t first = size_t(sight.warp) * kWarpSize;
    if (view.choices.shows_block == 0) rows_ = rows_.subspan(first, std::min<size_t>(rows_.size() - first, kWarpSize));
    const debug::Sight* before = debugging_.sight_before();
    if (before != nullptr && before->position.block == sight.position.block) earlier_ = strands_of(*before);
    for (const Strand& it : strands_) widths_.push_back(width_of(it));
  }

  void draw(Rect area) {
    Rect head = area.cut_top(em(1.5F), em(0.15F));
    choose_columns(head);
    view_.canvas.text(head.cut_left(label_width()), "debug.thread"_id, {Face::small, view_.theme.dim, Align::right});
    for (size_t i = first_; i < end_; ++i) draw_heading(head.cut_left(widths_[i]), strands_[i]);
    Canvas::line(area.min(), {area.right(), area.y}, view_.theme.control);
    const size_t chosen = debugging_.thread() - rows_.front().thread;
    Canvas::list("variables", area, rows_.size(), em(1.15F),
                 chosen < rows_.size() ? std::optional(chosen) : std::nullopt,
                 [&](size_t index, const Rect& row) { draw_row(row, rows_[index]); });
  }

 private:
  const Dim3& block() const { return view_.explorer.run().main.simulated->trace.shape.block; }
  float label_width() const { return em(block().rank() > 1 ? 1.9F * float(block().rank()) + 0.6F : 3.2F); }
  bool is_watch(const Strand& it) const { return sight_.table.columns[it.column].kind == Table::Column::Kind::watch; }

  float width_of(const Strand& strand) const {
    const float letter = view_.canvas.width_of(as_is("m"), Face::small_mono);
    float width = view_.canvas.width_of(as_is(strand.title), Face::small_mono) + (is_watch(strand) ? em(1.2F) : 0);
    const Datum* absent = nullptr;
    for (const Table::Row& row : rows_) {
      const Datum* value = strand.in(row);
      if (value != nullptr) width = std::max(width, letter * float(std::min(value->text.size(), kMostLettersInACell)));
      if (value != nullptr && value->is(Datum::Kind::absent) && row.state == RowState::here) absent = value;
    }
    return std::max({width, view_.canvas.width_of(words_in_cell(absent), Face::small), em(2)}) + em(1.1F);
  }

  // Those that do not fit are reached with two arrows.
  void choose_columns(Rect& head) {
    const float room = head.w - label_width() - em(3);
    size_t& first = view_.choices.first_column;
    first = std::min(first, std::max<size_t>(strands_.size(), 1) - 1);
    while (first > 0 && std::reduce(widths_.begin() + int(first) - 1, widths_.end()) <= room) --first;
    first_ = end_ = first;
    for (float used = 0; end_ < strands_.size() && (end_ == first_ || used + widths_[end_] <= room);)
      used += widths_[end_++];
    if (first_ == 0 && end_ == strands_.size()) return;
    if (view_.canvas.icon_button(head.cut_right(em(1.4F), 2), "debug.columns_on"_id, Icon::forward,
                                 end_ < strands_.size() ? view_.theme.accent : 0) &&
        end_ < strands_.size())
      first = end_;
    if (view_.canvas.icon_button(head.cut_right(em(1.4F)), "debug.columns_back"_id, Icon::back))
      first -= std::min(first, std::max<size_t>(end_ - first_, 1));
  }

  void draw_heading(Rect cell, const Strand& strand) {
    const Table::Column& column = sight_.table.columns[strand.column];
    cell.cut_left(em(0.6F));
    if (is_watch(strand)) {
      const Rect cross = cell.cut_right(em(1.2F));
      view_.canvas.text(cross, as_is("×"),
                        {Face::body, Canvas::hovered(cross) ? view_.theme.red : view_.theme.dim, Align::right});
      view_.canvas.name("unwatch " + column.text, cross);
      if (Canvas::clicked(cross) && std::erase(debugging_.watches, column.text) > 0) debugging_.refresh();
    }
    view_.canvas.name("column " + strand.title, cell);
    view_.canvas.text(cell, as_is(strand.title),
                      {Face::small_mono, !column.problem.empty() ? view_.theme.red : view_.theme.blue, Align::right});
  }

  bool has_changed(const Strand& strand, const Table::Row& row) const {
    const auto earlier = std::ranges::find(earlier_, strand.title, &Strand::title);
    if (earlier == earlier_.end() || row.state != RowState::here) return false;
    const Table::Row& old_row = debugging_.sight_before()->table.rows[row.thread];
    return old_row.state == RowState::here && earlier->in(old_row)->text != strand.in(row)->text;
  }

  void draw_cell(const Rect& cell, const Strand& strand, const Table::Row& row) {
    const Datum* value = strand.in(row);
    const bool is_absent = value->is(Datum::Kind::absent);
    const Colour grey = mix(view_.theme.panel, view_.theme.dim, 0.6F);
    if (!is_absent && has_changed(strand, row))
      Canvas::fill({cell.x + em(0.5F), cell.y + 1, cell.w - em(0.3F), cell.h - 2}, view_.theme.faded(view_.theme.blue),
                   2);
    view_.canvas.text(cell, words_in_cell(value),
                      {is_absent ? Face::small : Face::small_mono,
                       row.state != RowState::here ? grey
                       : is_absent                 ? view_.theme.dim
                                                   : 0,
                       Align::right});
    view_.canvas.name(fmt::format("thread {}: {} = {}", row.thread, strand.title, value->text), cell);
    if (value->address == 0 || !Canvas::hovered(cell)) return;
    view_.canvas.tooltip("why.click"_id);
    if (Canvas::clicked(cell)) debugging_.ask(debug::Question{value->address, sight_.position.block, row.time});
  }

  void draw_row(Rect area, const Table::Row& row) {
    const Colour grey = mix(view_.theme.panel, view_.theme.dim, 0.6F);
    if (row.thread == debugging_.thread()) Canvas::fill(area, view_.theme.highlight, 3);
    if (Canvas::clicked(area)) debugging_.choose_thread(row.thread);
    if (row.thread % kWarpSize == 0 && row.thread != rows_.front().thread)
      Canvas::line(area.min(), {area.right(), area.y}, view_.theme.control);
    const Rect label = area.cut_left(label_width());
    view_.canvas.text(label, as_is(block().name_of(row.thread)),
                      {Face::small_mono, row.state == RowState::here ? view_.theme.dim : grey, Align::right});
    if (row.state == RowState::aside) view_.canvas.name(fmt::format("inactive thread {}", row.thread), label);
    if (row.state == RowState::aside && Canvas::hovered(label)) view_.canvas.tooltip("debug.inactive"_id);
    if (row.values.empty() && row.state > RowState::aside)
      return view_.canvas.text(area.inset(em(), 0),
                               row.state == RowState::ended ? "debug.ended"_id : "debug.inactive"_id,
                               {Face::small, grey});
    for (size_t i = first_; i < end_; ++i) draw_cell(area.cut_left(widths_[i]), strands_[i], row);
  }

  const View& view_;
  const debug::Sight& sight_;
  app::Debugging& debugging_;
  std::vector<Strand> strands_;
  std::vector<Strand> earlier_;  // of the stop before
  std::span<const Table::Row> rows_;
  std::vector<float> widths_;
  size_t first_ = 0;  // of the strands that fit
  size_t end_ = 0;
};

void draw_watch_field(const View& view, Rect row) {
  app::Debugging& debugging = view.session.debugging();
  std::string& text = view.choices.new_watch;
  if (!view.canvas.entry(row.cut_right(std::min(row.w, em(17))), "watch", "debug.watch_hint"_id, text)) return;
  if (std::ranges::count(debugging.watches, trimmed(text)) == 0) debugging.watches.emplace_back(trimmed(text));
  text.clear();
  view.choices.first_column = 0;
  debugging.refresh();
}

// The variable that a name such as "pair.first" stands for, in one thread.
const Datum* find_named(const Table& table, const Table::Row& row, std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  const size_t column = std::ranges::find(table.columns, parts.front(), &Table::Column::text) - table.columns.begin();
  const Datum* it = column < row.values.size() ? &row.values[column] : nullptr;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (it == nullptr) break;
    if (const auto member = std::ranges::find(it->parts, part, &Datum::name); member != it->parts.end()) it = &*member;
  }
  return it;
}

}  // namespace

void draw_variables(const View& view, Rect area, const debug::Sight& sight) {
  Rect beside;
  area = view.card(area, "debug.variables"_id, {}, &beside);
  if (sight.table.rows.size() > kWarpSize)
    view.canvas.tabs(beside, {"debug.this_warp"_id, "debug.whole_block"_id}, view.choices.shows_block);
  draw_watch_field(view, beside);
  std::vector<Strand> strands = strands_of(sight);
  for (const Table::Column& column : sight.table.columns) {
    if (!column.problem.empty()) view.canvas.caption(area, column.problem, {Face::small, view.theme.red});
  }
  if (const std::vector<std::string> common = take_common(sight, strands); !common.empty())
    view.canvas.caption(area, {"debug.in_every_thread"_id, {{"values", listed(common)}}},
                        {Face::small, view.theme.dim});
  VariableTable(view, sight, std::move(strands)).draw(area);
}

void draw_lanes_of(const View& view, const debug::Sight& sight, std::string_view name) {
  const std::string_view whole = name.substr(0, name.find('.'));
  if (const auto shared = std::ranges::find(sight.memory, whole, &Datum::name); shared != sight.memory.end())
    return view.canvas.tooltip({"debug.equals"_id, {{"name", whole}, {"value", debug::describe_value(*shared)}}});
  const auto rows = std::span(sight.table.rows).subspan(size_t(sight.warp) * kWarpSize);
  const size_t count = std::min<size_t>(rows.size(), kWarpSize);
  if (find_named(sight.table, sight.table.rows[sight.thread], name) == nullptr) {
    if (sight.other_names.contains(std::string(whole)))
      view.canvas.tooltip({"debug.no_value_here"_id, {{"name", whole}, {"line", sight.calls[sight.call].line}}});
    return;
  }
  float width = em(2.4F);
  for (const Table::Row& row : rows.first(count))
    width = std::max(
        width, view.canvas.width_of(words_in_cell(find_named(sight.table, row, name)), Face::small_mono) + em(0.6F));
  const size_t across = width > em(14) ? 2 : width > em(6) ? 4 : 8;
  if (!ImGui::BeginTooltip()) return;
  const Text title("debug.across_lanes"_id,
                   {{"name", name}, {"warp", sight.warp}, {"line", sight.calls[sight.call].line}});
  const auto lines = float(divide_up(count, across));
  Rect area{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y,
            std::max((width + em(1.9F)) * float(across), view.canvas.width_of(title) + 1),
            em(1.6F) + em(1.35F) * lines};
  ImGui::Dummy({area.w, area.h});
  view.canvas.text(area.cut_top(em(1.4F), em(0.2F)), title);
  for (size_t lane = 0; lane < count; ++lane) {
    const size_t line = lane / across;
    Rect cell = area.row(float(line), lines, 2).column(float(lane % across), float(across), 3);
    const bool is_here = rows[lane].state == RowState::here;
    const Datum* value = find_named(sight.table, rows[lane], name);
    if (is_here) Canvas::fill(cell, view.theme.control, 2);
    view.canvas.name(fmt::format("lane {}: {} = {}", lane, name, value != nullptr ? value->text : ""), cell);
    view.canvas.text(cell.cut_left(em(1.5F)), as_is(fmt::format("{}:", lane)),
                     {Face::small, view.theme.dim, Align::right});
    view.canvas.text(cell.inset(2, 0), words_in_cell(value),
                     {Face::small_mono, is_here ? 0 : view.theme.dim, Align::right});
  }
  ImGui::EndTooltip();
}

}  // namespace warploom::ui
