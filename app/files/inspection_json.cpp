#include "app/files/inspection_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace warploom::app {
namespace {

using debug::Datum;
using Inspection = nlohmann::ordered_json;

std::string text_of(const Inspection& json) {
  return json.dump(-1, ' ', false, Inspection::error_handler_t::replace) + "\n";
}

Inspection coordinates(const Dim3& sizes, uint64_t number) {
  const Dim3 it = sizes.position_of(number);
  return {it.x, it.y, it.z};
}

// JSON has no such numbers.
Inspection real_or_its_name(double value) {
  return std::isfinite(value) ? Inspection(value) : Inspection(std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

Inspection json_of(const Datum& value) {
  if (value.is(Datum::Kind::absent)) return nullptr;
  if (value.is(Datum::Kind::pointer)) return value.text;
  if (value.is(Datum::Kind::number)) {
    if (const double* real = std::get_if<double>(&value.number)) return real_or_its_name(*real);
    return std::visit([](auto number) { return Inspection(number); }, value.number);
  }
  Inspection all = value.is(Datum::Kind::array) ? Inspection::array() : Inspection::object();
  for (const Datum& part : value.parts) (all.is_array() ? all.emplace_back() : all[part.name]) = json_of(part);
  return all;
}

Inspection json_of(const debug::History& history, const LaunchShape& shape, bool is_root) {
  constexpr std::array kStarts{"written", "input", "unwritten", "unseen", "unexplored"};
  Inspection it{
      {"element", history.element}, {"value", json_of(history.value)}, {"origin", kStarts[int(history.start)]}};
  if (history.earlier_writes > 0) it["earlier_writes"] = history.earlier_writes;
  if (is_root) it["writes"] = Inspection::array();
  for (const debug::Writing& writing : history.writes) {
    Inspection write{{"file", writing.file},
                     {"line", writing.line},
                     {"block", coordinates(shape.grid, writing.block)},
                     {"thread", coordinates(shape.block, std::max(writing.thread, 0))},
                     {"value", json_of(writing.value)},
                     {"from", Inspection::array()}};
    if (writing.round > 0) write["round"] = writing.round;
    if (writing.has_unfollowed || writing.thread < 0) write["from_is_partial"] = true;
    for (const debug::History& source : writing.from) write["from"].push_back(json_of(source, shape, false));
    it["writes"].push_back(std::move(write));
  }
  return it;
}

}  // namespace

std::string to_json(const debug::Table& table, const LaunchShape& shape) {
  Inspection threads = Inspection::array();
  for (const debug::Table::Row& row : table.rows) {
    Inspection it{{"thread", coordinates(shape.block, row.thread)}, {"values", Inspection::object()}};
    for (size_t i = 0; i < table.columns.size(); ++i) {
      it["values"][table.columns[i].text] = json_of(row.values[i]);
      if (row.values[i].is(Datum::Kind::absent)) it["absent"][table.columns[i].text] = row.values[i].why.english();
    }
    threads.push_back(std::move(it));
  }
  return text_of({{"threads", threads}});
}

std::string to_json(const debug::History& history, const LaunchShape& shape) {
  return text_of(json_of(history, shape, true));
}

std::string to_json(std::span<const TileEvent> tiles) {
  Inspection all = Inspection::array();
  for (const TileEvent& tile : tiles) {
    Inspection values = Inspection::array();
    for (size_t cell = 0; cell < tile.values.size(); ++cell)
      values.push_back(debug::is_left_out(tile, cell) ? Inspection() : real_or_its_name(tile.values[cell]));
    all.push_back({{"operation", tile.operation}, {"shape", tile.shape}, {"values", values}});
  }
  return text_of({{"tiles", all}});
}

}  // namespace warploom::app
