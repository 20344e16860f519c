#pragma once

#include <optional>

#include "sim/os/files.h"

namespace warploom::app {

// The first of these that is among our own fonts or the machine's.
std::optional<os::Path> find_font(std::initializer_list<const char*> names);

}  // namespace warploom::app
