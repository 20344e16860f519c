#include "app/scenario/data/csv.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "app/scenario/data/csv_corner.h"
#include "app/scenario/data/exact.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

bool counts_from_zero(const CsvCells& cells) {
  size_t next = 0;
  return std::ranges::all_of(cells, [&](const std::string& cell) { return cell == std::to_string(next++); });
}

class CsvReader {
 public:
  CsvReader(const std::string& name, const CsvRows& rows, CsvCorner corner, const DataRequest& request)
      : name_(name), rows_(rows), corner_(corner), request_(request) {}

  // What could be read in two ways is settled by a count that needs exactly all the numbers.
  Data read() {
    for (row_ = corner_.header ? *corner_.header + 1 : 0; row_ < rows_.size(); ++row_) {
      // pandas writes "" for a row's only value, if that is missing.
      if (trimmed(rows_.text(row_)) == "\"\"") fail_at(row_, "data.no_value"_id);
      if (row_ >= corner_.row && !rows_.is_comment(row_)) read_row();
    }
    if (bytes_.empty()) refuse("data.empty"_id, {{"file", name_}});
    if (columns_.size() == 1 && first_blank_ && (has_close_rows_ || count() == 2))
      fail_at(*first_blank_, "data.no_value"_id);
    const std::optional<Doubt> doubt = request_.count == count() ? std::nullopt : find_doubt();
    if (!doubt) return {std::move(bytes_)};
    if (request_.format == 1) {
      return {std::move(bytes_),
              {"text.at_line"_id, {{"file", name_}, {"line", doubt->row + 1}, {"problem", doubt->problem}}}};
    }
    if (!corner_.may_number_rows || request_.count != count() - row_count_) fail_at(doubt->row, doubt->problem);
    return CsvReader(name_, rows_, {corner_.row, 1, corner_.header}, request_).read();
  }

 private:
  struct Doubt {
    size_t row;
    Message problem;
  };

  uint64_t count() const { return bytes_.size() / bytes_of(request_.element); }

  std::optional<Doubt> find_doubt() const {
    if (!request_.header && may_number_the_columns()) return Doubt{corner_.row, "data.numbered_header"_id};
    if (corner_.may_number_rows)
      return Doubt{corner_.row, {"data.numbered_rows"_id, {{"with", count()}, {"without", count() - row_count_}}}};
    if (const auto row = possible_gap()) return Doubt{*row, {"data.possible_gap"_id, {{"count", count()}}}};
    return std::nullopt;
  }

  // With no labels, pandas starts a table with 0,1,2. R starts one with "1","2","3".
  bool may_number_the_columns() const {
    if (corner_.header || corner_.column > 0 || row_count_ < 2) return false;
    const CsvCells cells = rows_.cells(corner_.row);
    const bool is_only_quoted_row =
        rows_.text(corner_.row).ends_with('"') && !rows_.text(rows_.next_filled(corner_.row + 1)).ends_with('"');
    return counts_from_zero(cells) || (is_only_quoted_row && mark_ != ',' && cells[0] == "1");
  }

  // Emptiness that may be a missing value, or only the file's layout.
  std::optional<size_t> possible_gap() const {
    if (short_row_ && rows_.cells(*short_row_).size() > columns_.back()) return short_row_;
    if (columns_.size() == 1 && first_blank_) return first_blank_;
    if (!corner_.header) return std::nullopt;
    const CsvCells names = rows_.cells(*corner_.header);
    const CsvCells first = rows_.cells(corner_.row);
    if (names.size() != first.size()) return std::nullopt;
    for (size_t i = corner_.column; i < names.size(); ++i) {
      if (!names[i].empty() && first[i].empty()) return corner_.row;
    }
    const size_t below = next_uncommented(*corner_.header + 1);
    return columns_.size() == 1 && below < corner_.row ? std::optional(below) : std::nullopt;
  }

  void read_row() {
    const CsvCells cells = rows_.cells(row_);
    std::vector<size_t> columns;
    for (size_t i = corner_.column; i < cells.size(); ++i) {
      if (!cells[i].empty()) columns.push_back(i);
    }
    if (columns.empty() && !is_blank(cells)) fail_at(row_, "data.no_value"_id);
    if (columns.empty()) return;
    for (const size_t column : columns) add(cells[column]);
    require_no_gap(columns);
    const bool follows_blank = last_row_ && next_uncommented(*last_row_ + 1) < row_;
    if (follows_blank && !first_blank_) first_blank_ = next_uncommented(*last_row_ + 1);
    has_close_rows_ |= last_row_ && !follows_blank;
    last_row_ = row_;
    ++row_count_;
  }

  size_t next_uncommented(size_t row) const {
    while (rows_.is_comment(row)) ++row;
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

  // Spreadsheets put ';' between cells where the comma is the decimal mark.
  void require_clear_mark(const std::string& cell, double value) {
    const size_t at = cell.find_first_of(".,");
    if (at == std::string::npos) return;
    const bool may_group = cell[at] == ',' && rows_.separator() != ';' && cell.size() - at == 4 && std::abs(value) >= 1;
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
  const CsvRows& rows_;
  CsvCorner corner_;
  const DataRequest& request_;

  size_t row_ = 0;
  size_t row_count_ = 0;  // of those with numbers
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
  const CsvRows rows(text);
  return CsvReader(name, rows, find_corner(rows, request.header == true), request).read();
}

}  // namespace warploom::app
