// A buffer's contents from a file: NumPy's .npy, CSV, or else raw little-endian elements.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

// Values are converted to the buffer's type. Throws InputError.
std::vector<std::byte> read_data(const std::string& name, std::string_view bytes, Element element);

}  // namespace warploom::app
