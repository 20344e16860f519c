// Puts a file's number in a buffer, unless it would become another number there.
#pragma once

#include "sim/core/element.h"

namespace warploom::app {

// False if the type cannot hold the value. A floating-point type may round it, but not to infinity.
bool store_exactly(Element element, double value, std::byte* to);
bool store_exactly(Element element, int64_t value, std::byte* to);
bool store_exactly(Element element, uint64_t value, std::byte* to);

}  // namespace warploom::app
