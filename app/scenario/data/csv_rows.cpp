#include "app/scenario/data/csv_rows.h"

#include "sim/core/text.h"

namespace warploom::app {
namespace {

// Spaces that separate may come in runs.
CsvCells cells_of(std::string_view row, char separator) {
  CsvCells cells(1);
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

}  // namespace

bool has_number(const CsvCells& cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) { return number_in<double>(cell).has_value(); });
}

bool is_blank(const CsvCells& cells) { return std::ranges::all_of(cells, &std::string::empty); }

CsvRows::CsvRows(std::string_view text)
    : rows_(split(text, '\n')), separator_(text.starts_with("sep=") && text.size() > 4 ? text[4] : find_separator()) {}

// The first that gives some row a number and another cell, since a title may have any of them in it.
char CsvRows::find_separator() const {
  for (const char separator : {';', '\t', '|', ','}) {
    for (size_t row = 0; row < size(); ++row) {
      if (rows_[row].find(separator) == std::string_view::npos || is_comment(row)) continue;
      if (const auto cells = cells_of(rows_[row], separator); cells.size() > 1 && has_number(cells)) return separator;
    }
  }
  return ' ';
}

CsvCells CsvRows::cells(size_t row) const {
  return row >= size() || is_comment(row) ? CsvCells() : cells_of(rows_[row], separator_);
}

size_t CsvRows::next_filled(size_t row) const {
  while (row < size() && is_blank(cells(row))) ++row;
  return row;
}

}  // namespace warploom::app
