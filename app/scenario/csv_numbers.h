// Numbers as spreadsheets and people save them in text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

// Row after row, without any titles or header above them. What could be misread, such as a gap in a
// row or 1,234, is an InputError that names its line.
std::vector<std::byte> read_csv(const std::string& name, std::string_view text, Element element);

}  // namespace warploom::app
