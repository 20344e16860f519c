#include "app/scenario/data/csv_corner.h"

#include <initializer_list>
#include <utility>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kFewestRowsThatCount = 3;

bool is_among(const std::string& cell, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lower_case(cell)) > 0;
}

// What R, pandas and spreadsheets write where a number belongs.
bool stands_for_a_value(const std::string& cell) {
  const bool is_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));  // such as #DIV/0!
  return is_error || is_among(cell, {"na", "n/a", "#n/a", "<na>", "null", "none", "?", "true", "false"});
}

// After any sign, currency or bracket, in a digit of either width.
bool starts_as_a_number(std::string_view cell) {
  for (const std::string_view mark : {"(", "−", "–", "$", "€", "£", "¥"}) {
    if (cell.starts_with(mark)) cell.remove_prefix(mark.size());
  }
  cell.remove_prefix(std::min(cell.find_first_not_of("+-."), cell.size()));
  return (cell >= "0" && cell < ":") || (cell >= "０" && cell < "：");
}

// One that only starts as a number, such as 1.O, is a mistake. A date is a label.
bool is_word(const std::string& cell) {
  const size_t end_of_digits = cell.find_first_not_of("0123456789");
  const bool is_date = end_of_digits == 4 && cell[4] == '-';
  return is_date || (!starts_as_a_number(cell) && !number_in<double>(cell));
}

// pandas names a column of labels so once it has read it back.
bool is_nameless(const std::string& name) { return name.empty() || name.starts_with("Unnamed: 0"); }

// A heading has words alone, or else an empty corner above the labels.
bool is_heading(const CsvRows& rows, size_t row) {
  const CsvCells cells = rows.cells(row);
  if (std::ranges::all_of(cells, is_word))
    return !std::ranges::all_of(cells, [](const std::string& it) { return it.empty() || stands_for_a_value(it); });
  const CsvCells below = rows.cells(rows.next_filled(row + 1));
  if (!cells[0].empty() || below.empty() || below[0].empty()) return false;
  const bool is_pandas = (cells.size() > 1 && cells[1] == "0") || below[0] == "0";
  return is_pandas || is_word(cells.back()) || is_word(below[0]) || rows.text(row).starts_with('"');
}

// If any row starts with a number, a word such as NA stands for a missing one.
bool start_with_words(const CsvRows& rows, size_t first_row) {
  for (size_t row = first_row; row < rows.size(); row = rows.next_filled(row + 1)) {
    const std::string cell = rows.cells(row).front();
    if (!is_word(cell) || stands_for_a_value(cell)) return false;
  }
  return true;
}

// How many rows there are, if their first cells count up from `first`. Otherwise none.
size_t rows_counted_from(size_t first, const CsvRows& rows, size_t first_row) {
  size_t count = 0;
  for (size_t row = first_row; row < rows.size(); row = rows.next_filled(row + 1)) {
    if (rows.cells(row).front() != std::to_string(first + count++)) return 0;
  }
  return count;
}

// pandas and R's write.csv leave the corner above the rows' labels empty, and R's write.table leaves it out.
void find_labels(const CsvRows& rows, CsvCorner& corner) {
  const CsvCells names = corner.header ? rows.cells(*corner.header) : CsvCells();
  const CsvCells first = rows.cells(corner.row);
  if (first.size() < 2 || first[0].empty()) return;
  const std::string_view text = rows.text(corner.row);
  const bool only_label_is_quoted = text.starts_with('"') && std::ranges::count(text, '"') == 2;
  const size_t from_zero = rows_counted_from(0, rows, corner.row);
  const size_t counted = std::max(from_zero, rows_counted_from(1, rows, corner.row));
  if (names.size() == first.size()) {
    const bool has_more_rows = rows.next_filled(corner.row + 1) < rows.size();
    corner.column = std::ranges::find_if_not(names, is_nameless) - names.begin();
    if (corner.column == 0 && has_more_rows && start_with_words(rows, corner.row)) corner.column = 1;
    corner.may_number_rows = counted > 1 && is_among(names[0], {"index", "idx", "id", "row"});
  } else if (names.size() + 1 == first.size()) {
    // With spaces between them, the names could as well be a title's words.
    const bool is_clear = rows.separator() != ' ' && names.size() > 1;
    corner.column = only_label_is_quoted || (is_clear && counted > 1) || start_with_words(rows, corner.row) ? 1 : 0;
    corner.may_number_rows = counted > 1;
  } else {
    corner.may_number_rows = from_zero >= kFewestRowsThatCount || (only_label_is_quoted && counted > 1);
  }
  if (corner.column > 0) corner.may_number_rows = false;
}

}  // namespace

CsvCorner find_corner(const CsvRows& rows, bool has_header) {
  CsvCorner corner{.row = rows.next_filled(0)};
  for (; corner.row < rows.size() && is_heading(rows, corner.row); corner.row = rows.next_filled(corner.row + 1)) {
    if (corner.header && has_number(rows.cells(corner.row))) break;
    if (!rows.text(corner.row).starts_with("sep=")) corner.header = corner.row;
  }
  if (has_header && !corner.header && corner.row < rows.size())
    corner.header = std::exchange(corner.row, rows.next_filled(corner.row + 1));
  find_labels(rows, corner);
  return corner;
}

}  // namespace warploom::app
