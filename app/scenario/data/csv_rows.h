// Text cut into rows and cells, at whichever separator it uses.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warploom::app {

using CsvCells = std::vector<std::string>;

// The decimal mark may be a point or a comma.
template <typename T>
std::optional<T> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  T value = 0;
  const bool has_plus = cell.starts_with('+') && !cell.starts_with("+-");
  const auto [end, error] = std::from_chars(cell.data() + has_plus, cell.data() + cell.size(), value);
  return error == std::errc() && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

bool has_number(const CsvCells& cells);
bool is_blank(const CsvCells& cells);

class CsvRows {
 public:
  // The text must outlast it.
  explicit CsvRows(std::string_view text);

  size_t size() const { return rows_.size(); }
  char separator() const { return separator_; }
  std::string_view text(size_t row) const { return rows_[row]; }
  bool is_comment(size_t row) const { return rows_[row].starts_with("# "); }
  // Without their quotes. A comment has none, and nor has a row past the last.
  CsvCells cells(size_t row) const;
  // The first row from here on that has something in it, or size().
  size_t next_filled(size_t row) const;

 private:
  char find_separator() const;

  std::vector<std::string_view> rows_;
  char separator_;
};

}  // namespace warploom::app
