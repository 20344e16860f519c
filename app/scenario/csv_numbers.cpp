#include "app/scenario/csv_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "app/text/text_file.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// Without their quotes. Spaces that separate may come in runs.
std::vector<std::string> cells_of(std::string_view row, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char letter : row) {
    is_quoted ^= letter == '"';
    if (letter == separator && !is_quoted) {
      cells.emplace_back();
    } else if (letter != '"') {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

template <typename T>
std::optional<T> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  T value = 0;
  const auto [end, error] = std::from_chars(cell.data() + cell.starts_with('+'), cell.data() + cell.size(), value);
  return error == std::errc() && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

bool has_number(const std::vector<std::string>& cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) { return number_in<double>(cell).has_value(); });
}

// The first that gives some row a number and another cell, since a title may have any of them in it.
char separator_of(const std::vector<std::string_view>& rows) {
  for (const char separator : {';', '\t', '|', ','}) {
    for (const std::string_view row : rows) {
      if (row.find(separator) == std::string_view::npos || row.starts_with("# ")) continue;
      if (const auto cells = cells_of(row, separator); cells.size() > 1 && has_number(cells)) return separator;
    }
  }
  return ' ';
}

class CsvReader {
 public:
  CsvReader(const std::string& name, char separator, Element element)
      : name_(name), separator_(separator), element_(element) {}

  void read_row(std::string_view row) {
    ++line_;
    const std::vector<std::string> cells = cells_of(row.starts_with("# ") ? "" : row, separator_);
    std::vector<size_t> columns;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty()) columns.push_back(i);
    }
    const auto starts_as_a_number = [&](size_t i) {
      return cells[i].find_first_of("0123456789") < cells[i].find_first_not_of("+-.0123456789");
    };
    const bool is_heading = bytes.empty() && !std::ranges::any_of(columns, starts_as_a_number) && !has_number(cells);
    if (columns.empty() || is_heading) return;
    for (const size_t column : columns) add(cells[column]);
    require_no_gap(columns);
  }

  std::vector<std::byte> bytes;

 private:
  [[noreturn]] void fail(std::string_view cell, const Message& problem) const {
    refuse_at(name_, line_, problem.with({"cell", fmt::format("{:.40}", cell)}));
  }

  // A missing value would move all that follow it. Only the last row may stop short.
  void require_no_gap(const std::vector<size_t>& columns) {
    if (columns_.empty()) columns_ = columns;
    if (short_line_ != 0 || std::ranges::mismatch(columns, columns_).in1 != columns.end()) {
      refuse_at(name_, short_line_ != 0 ? short_line_ : line_, {"data.gap"_id, {{"count", columns_.size()}}});
    }
    if (columns.size() < columns_.size()) short_line_ = line_;
  }

  // Spreadsheets put ';' between cells where the comma is the decimal mark.
  void require_clear_mark(const std::string& cell) {
    const size_t at = cell.find_first_of(".,");
    if (at == std::string::npos) return;
    const bool may_group =
        cell[at] == ',' && separator_ != ';' && cell.size() - at == 4 && std::abs(*number_in<double>(cell)) >= 1;
    if (may_group || (mark_ != 0 && mark_ != cell[at])) fail(cell, "data.unclear_mark"_id);
    mark_ = cell[at];
  }

  void add(const std::string& cell) {
    const std::optional<double> value = number_in<double>(cell);
    const auto foreign = std::ranges::find_if(cell, [](char c) { return uint8_t(c) >= 0x80; });
    if (foreign != cell.end())
      fail(cell, {"data.foreign"_id, {{"character", describe_character({foreign, cell.end()})}}});
    if (!value) fail(cell, "data.not_number"_id);
    require_clear_mark(cell);
    const size_t at = bytes.size();
    bytes.resize(at + bytes_of(element_));
    store_elements(element_, std::span(&*value, 1), &bytes[at]);
    // A double cannot hold every 64-bit integer.
    if (const auto exact = number_in<int64_t>(cell); exact && element_ == Element::i64)
      return write_as(&bytes[at], *exact);
    if (const auto exact = number_in<uint64_t>(cell); exact && element_ == Element::u64)
      return write_as(&bytes[at], *exact);
    if (!is_float(element_) && load_element(element_, &bytes[at]) != *value)
      fail(cell, {"data.does_not_fit"_id, {{"type", name_of(element_)}}});
  }

  const std::string& name_;
  char separator_;
  Element element_;
  int line_ = 0;
  int short_line_ = 0;
  char mark_ = 0;
  std::vector<size_t> columns_;  // that the first row fills
};

}  // namespace

std::vector<std::byte> read_csv(const std::string& name, std::string_view text, Element element) {
  const std::vector<std::string_view> rows = split(text, '\n');
  CsvReader reader(name, text.starts_with("sep=") && text.size() > 4 ? text[4] : separator_of(rows), element);
  for (const std::string_view row : rows) reader.read_row(row);
  if (reader.bytes.empty()) refuse("data.empty"_id, {{"file", name}});
  return std::move(reader.bytes);
}

}  // namespace warploom::app
