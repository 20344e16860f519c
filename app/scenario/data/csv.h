// Numbers as spreadsheets, pandas, R and people save them in text.
#pragma once

#include "app/scenario/data/data_file.h"

namespace warploom::app {

// Row after row, without the titles and header above them or the labels before them. What could be misread, such as
// a gap or 1,234, is an InputError that names its line.
Data read_csv(const std::string& name, std::string_view text, const DataRequest& request);

}  // namespace warploom::app
