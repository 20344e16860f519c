// Tells a table's numbers from the titles and header above them, and from the row labels before them.
#pragma once

#include "app/scenario/data/csv_rows.h"

namespace warploom::app {

// Where the numbers start.
struct CsvCorner {
  size_t row = 0;
  size_t column = 0;
  std::optional<size_t> header;  // the last row of words above them
  bool may_number_rows = false;  // the first column of numbers could be labels too
};

// With `has_header`, a first row of numbers is taken for the header.
CsvCorner find_corner(const CsvRows& rows, bool has_header);

}  // namespace warploom::app
