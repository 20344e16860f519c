// Reads a scenario's arguments and variables. Both throw InputError.
#pragma once

#include "app/scenario/scenario.h"
#include "app/scenario/table.h"

namespace warploom::app {

std::vector<Argument> read_arguments(Table& owner, std::string_view key);

// A list of texts, or one.
std::vector<std::string> read_names(Table& table, std::string_view key);

}  // namespace warploom::app
