#include "app/scenario/data/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "app/scenario/data/exact.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using Cells = std::vector<std::string>;

// Without their quotes. Spaces that separate may come in runs.
Cells cells_of(std::string_view row, char separator) {
  Cells cells(1);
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

bool has_number(const Cells& cells) {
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

bool is_comment(std::string_view row) { return row.starts_with("# "); }

bool starts_as_a_number(const std::string& cell) {
  return cell.find_first_of("0123456789") < cell.find_first_not_of("+-.0123456789");
}

bool is_blank(const Cells& cells) { return std::ranges::all_of(cells, &std::string::empty); }

bool counts_from_zero(const Cells& cells) {
  size_t next = 0;
  return std::ranges::all_of(cells, [&](const std::string& cell) { return cell == std::to_string(next++); });
}

// Where a table's numbers start.
struct Corner {
  size_t row = 0;
  size_t column = 0;
};

class CsvReader {
 public:
  CsvReader(const std::string& name, std::string_view text, const DataRequest& request)
      : name_(name),
        request_(request),
        rows_(split(text, '\n')),
        separator_(text.starts_with("sep=") && text.size() > 4 ? text[4] : separator_of(rows_)) {}

  Data read() {
    const Corner corner = find_corner();
    for (row_ = corner.row; row_ < rows_.size(); ++row_) {
      if (!is_comment(rows_[row_])) read_row(corner.column);
    }
    if (bytes_.empty()) refuse("data.empty"_id, {{"file", name_}});
    require_no_gap_in_one_column();
    if (request_.header || corner.column > 0 || !may_number_the_columns(corner.row)) return {std::move(bytes_)};
    const Message doubt("data.numbered_header"_id);
    if (request_.format > 1) refuse_at(name_, int(corner.row) + 1, doubt);
    return {std::move(bytes_), {"text.at_line"_id, {{"file", name_}, {"line", corner.row + 1}, {"problem", doubt}}}};
  }

 private:
  Cells cells_at(size_t row) const {
    return row >= rows_.size() || is_comment(rows_[row]) ? Cells() : cells_of(rows_[row], separator_);
  }

  size_t next_filled(size_t row) const {
    while (row < rows_.size() && is_blank(cells_at(row))) ++row;
    return row;
  }

  // A heading has words alone. pandas also heads unnamed columns with their numbers, after an empty corner.
  bool is_heading(size_t row) const {
    const Cells cells = cells_at(row);
    if (!has_number(cells) && std::ranges::none_of(cells, starts_as_a_number)) return true;
    const Cells below = cells_at(next_filled(row + 1));
    const bool has_names =
        !has_number({cells.back()}) || (cells.size() > 1 && cells[1] == "0") || rows_[row].starts_with('"');
    return cells[0].empty() && has_names && !below.empty() && !below[0].empty();
  }

  Corner find_corner() const {
    std::optional<size_t> header;
    size_t row = next_filled(0);
    for (; row < rows_.size() && is_heading(row) && !(header && has_number(cells_at(row)));
         row = next_filled(row + 1)) {
      if (!rows_[row].starts_with("sep=")) header = row;
    }
    const bool has_numbers_for_names = request_.header == true && !header && row < rows_.size();
    if (has_numbers_for_names) header = std::exchange(row, next_filled(row + 1));
    return {row, header && row < rows_.size() && has_labels(*header, row) ? 1U : 0U};
  }

  // If any row starts with a number, a word such as NA stands for a missing one.
  bool start_with_words(size_t first_row) const {
    for (size_t row = first_row; row < rows_.size(); row = next_filled(row + 1)) {
      const std::string cell = cells_at(row).front();
      if (starts_as_a_number(cell) || has_number({cell})) return false;
    }
    return true;
  }

  // pandas and R's write.csv leave the corner above the rows' labels empty, and R's write.table leaves it out.
  bool has_labels(size_t header, size_t row) const {
    const Cells names = cells_at(header);
    const Cells first = cells_at(row);
    if (first.size() < 2 || first[0].empty()) return false;
    if (names.size() == first.size() && (names[0].empty() || names[0] == "Unnamed: 0")) return true;
    const bool is_word = start_with_words(row);
    const Cells second = cells_at(next_filled(row + 1));
    if (names.size() == first.size()) return is_word && !second.empty();
    const bool only_label_is_quoted = rows_[row].starts_with('"') && std::ranges::count(rows_[row], '"') == 2;
    const bool is_counted =
        separator_ != ' ' && names.size() > 1 && first[0] == "1" && !second.empty() && second[0] == "2";
    return names.size() + 1 == first.size() && (is_word || only_label_is_quoted || is_counted);
  }

  // With no labels, pandas starts a table with 0,1,2. A column of whole numbers may well start with 0.
  bool may_number_the_columns(size_t row) const {
    const uint64_t count = bytes_.size() / bytes_of(request_.element);
    const Cells cells = cells_at(row);
    if (row != next_filled(0) || request_.count == count) return false;
    const size_t below = next_filled(row + 1);
    if (below == rows_.size()) return false;
    if (rows_[row].ends_with('"') && mark_ != ',' && !rows_[below].ends_with('"') && cells[0] == "1") return true;
    return counts_from_zero(cells) && (cells.size() > 1 || mark_ != 0 || request_.count == count - 1);
  }

  void read_row(size_t first_column) {
    const Cells cells = cells_at(row_);
    std::vector<size_t> columns;
    for (size_t i = first_column; i < cells.size(); ++i) {
      if (!cells[i].empty()) columns.push_back(i);
    }
    // pandas writes "" for a row's only value, if that is missing.
    if (columns.empty() && (!is_blank(cells) || trimmed(rows_[row_]) == "\"\"")) fail_at(row_, "data.no_value"_id);
    if (columns.empty()) return;
    for (const size_t column : columns) add(cells[column]);
    require_no_gap(columns);
    const bool follows_blank = last_row_ && next_uncommented(*last_row_ + 1) < row_;
    if (follows_blank && !first_blank_) first_blank_ = next_uncommented(*last_row_ + 1);
    has_close_rows_ |= last_row_ && !follows_blank;
    last_row_ = row_;
  }

  size_t next_uncommented(size_t row) const {
    while (is_comment(rows_[row])) ++row;
    return row;
  }

  [[noreturn]] void fail_at(size_t row, const Message& problem) const { refuse_at(name_, int(row) + 1, problem); }

  [[noreturn]] void fail(std::string_view cell, const Message& problem) const {
    fail_at(row_, problem.with({"cell", fmt::format("{:.40}", cell)}));
  }

  // A missing value would move all that follow it. Only the last row may stop short.
  void require_no_gap(const std::vector<size_t>& columns) {
    if (columns_.empty()) columns_ = columns;
    if (short_row_ || std::ranges::mismatch(columns, columns_).in1 != columns.end())
      fail_at(short_row_.value_or(row_), {"data.gap"_id, {{"count", columns_.size()}}});
    if (columns.size() < columns_.size()) short_row_ = row_;
  }

  // There an empty row is a missing value, unless a longer file has one after every row.
  void require_no_gap_in_one_column() const {
    const bool is_double_spaced = !has_close_rows_ && bytes_.size() > size_t(2 * bytes_of(request_.element));
    if (columns_.size() == 1 && first_blank_ && !is_double_spaced) fail_at(*first_blank_, "data.no_value"_id);
  }

  // Spreadsheets put ';' between cells where the comma is the decimal mark.
  void require_clear_mark(const std::string& cell, double value) {
    const size_t at = cell.find_first_of(".,");
    if (at == std::string::npos) return;
    const bool may_group = cell[at] == ',' && separator_ != ';' && cell.size() - at == 4 && std::abs(value) >= 1;
    if (may_group || (mark_ != 0 && mark_ != cell[at])) fail(cell, "data.unclear_mark"_id);
    mark_ = cell[at];
  }

  void add(const std::string& cell) {
    const std::optional<double> value = number_in<double>(cell);
    const auto foreign = std::ranges::find_if(cell, [](char c) { return uint8_t(c) >= 0x80; });
    if (foreign != cell.end())
      fail(cell, {"data.foreign"_id, {{"character", describe_character({foreign, cell.end()})}}});
    if (!value) fail(cell, "data.not_number"_id);
    require_clear_mark(cell, *value);
    const Element element = request_.element;
    bytes_.resize(bytes_.size() + bytes_of(element));
    std::byte* to = &bytes_[bytes_.size() - bytes_of(element)];
    const auto whole = is_float(element) ? std::nullopt : number_in<int64_t>(cell);
    const auto large = is_float(element) || whole ? std::nullopt : number_in<uint64_t>(cell);
    const bool fits = whole   ? store_exactly(element, *whole, to)
                      : large ? store_exactly(element, *large, to)
                              : store_exactly(element, *value, to);
    if (!fits) fail(cell, {"data.does_not_fit"_id, {{"type", name_of(element)}}});
  }

  const std::string& name_;
  const DataRequest& request_;
  std::vector<std::string_view> rows_;
  char separator_;

  size_t row_ = 0;
  std::vector<std::byte> bytes_;
  std::vector<size_t> columns_;  // that the first row fills
  char mark_ = 0;                // the decimal mark in use
  std::optional<size_t> last_row_;
  std::optional<size_t> short_row_;
  std::optional<size_t> first_blank_;
  bool has_close_rows_ = false;
};

}  // namespace

Data read_csv(const std::string& name, std::string_view text, const DataRequest& request) {
  return CsvReader(name, text, request).read();
}

}  // namespace warploom::app
