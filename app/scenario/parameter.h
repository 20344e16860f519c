// Reads a scenario's parameters. Both throw InputError.
#pragma once

#include "app/scenario/scenario.h"
#include "app/scenario/table.h"

namespace warploom::app {

Parameter read_parameter(Table& all, const std::string& name);
// The parameter that chooses among them. The first is its default.
Parameter read_variant_names(Table& variants);

}  // namespace warploom::app
