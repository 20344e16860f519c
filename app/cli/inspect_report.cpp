#include "app/cli/inspect_report.h"

#include <fmt/ranges.h>

#include "app/debug/wording.h"

namespace warploom::app {
namespace {

constexpr size_t kMostSourcesPrinted = 32;  // of one write
constexpr size_t kMostCellsPrinted = 1024;  // of one tile

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  const auto width_of = [](const std::string& cell) {
    // fmt knows how wide a Chinese character is, and pads by that.
    constexpr size_t kWide = 1000;
    return kWide - std::min(kWide, fmt::formatted_size("{:{}}", cell, kWide) - cell.size());
  };
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) text += fmt::format("{:>{}}", row[i], widths[i] + (i == 0 ? 0 : 2));
    text += '\n';
  }
  return text;
}

// The whole of it, where its own text has only the start.
std::string in_full(const debug::Datum& value, const Request& request) {
  if (value.parts.empty()) return request.say(debug::describe_value(value));
  std::vector<std::string> parts;
  parts.reserve(value.parts.size() + 1);
  for (const debug::Datum& it : value.parts)
    parts.push_back((it.name.empty() ? "" : it.name + " = ") + in_full(it, request));
  if (value.parts.size() < value.count) parts.emplace_back("…");
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

class TreePrinter {
 public:
  TreePrinter(const debug::Subject& subject, const Request& request) : subject_(subject), request_(request) {}

  void add(const debug::History& history, const std::string& branch, const std::string& stem) {
    if (history.writes.empty()) add_line(branch, history, history.value, debug::describe_start(history));
    for (const debug::Writing& writing : history.writes) {
      add_line(&writing == history.writes.data() ? branch : stem, history,
               history.writes.size() == 1 ? history.value : writing.value,
               debug::describe_writing(writing, subject_.job.shape, subject_.job.request.files.front().name));
      add_sources(writing, stem);
    }
  }

  std::string text;

 private:
  void add_line(const std::string& branch, const debug::History& history, const debug::Datum& value,
                const Message& note) {
    text += fmt::format("{}{} = {}   {}\n", branch, history.element, in_full(value, request_), request_.say(note));
  }

  void add_sources(const debug::Writing& writing, const std::string& stem) {
    const size_t count = std::min(writing.from.size(), kMostSourcesPrinted);
    const Message last = count < writing.from.size()
                             ? Message("why.more_reads"_id, {{"count", writing.from.size() - count}})
                             : debug::describe_sources(writing);
    for (size_t i = 0; i < count; ++i) {
      const bool is_last = i + 1 == count && last.empty();
      add(writing.from[i], stem + (is_last ? "└─ " : "├─ "), stem + (is_last ? "   " : "│  "));
    }
    if (!last.empty()) text += stem + "└─ " + request_.say(last) + '\n';
  }

  const debug::Subject& subject_;
  const Request& request_;
};

}  // namespace

std::string report_on(const debug::Table& table, const LaunchShape& shape, const Request& request) {
  std::vector<std::vector<std::string>> rows{{request.say("debug.thread"_id)}};
  for (const debug::Table::Column& column : table.columns) rows.front().push_back(column.text);
  for (const debug::Table::Row& row : table.rows) {
    rows.push_back({shape.block.name_of(row.thread)});
    for (const debug::Datum& value : row.values) rows.back().push_back(in_full(value, request));
  }
  return aligned(rows);
}

std::string report_on(const debug::History& history, const debug::Subject& subject, const Request& request) {
  TreePrinter printer(subject, request);
  if (history.earlier_writes > 0)
    printer.text = request.say({"why.earlier_writes"_id, {{"count", history.earlier_writes}}}) + '\n';
  printer.add(history, "", "");
  return printer.text;
}

std::string report_on(std::span<const TileEvent> tiles) {
  std::string text;
  for (const TileEvent& tile : tiles) {
    text += fmt::format("{}  {}\n", tile.operation, fmt::join(tile.shape, " × "));
    const size_t across = tile.shape.size() > 1 ? tile.shape.back() : 16;
    std::vector<std::vector<std::string>> rows;
    for (size_t cell = 0; cell < std::min(tile.values.size(), kMostCellsPrinted); ++cell) {
      if (cell % across == 0) rows.push_back({fmt::format("  [{}]", cell)});
      rows.back().push_back(debug::is_left_out(tile, cell) ? "-" : fmt::format("{:.7g}", tile.values[cell]));
    }
    text += (rows.empty() ? "" : aligned(rows)) + (tile.values.size() > kMostCellsPrinted ? "  …\n" : "");
  }
  return text;
}

}  // namespace warploom::app
