// How parameters are placed along a slider or an axis, and what their values are called.
#pragma once

#include "app/run/run.h"

namespace warploom::ui {

// Those that its variant uses and that have a range or choices, as far as the run's GPU allows.
std::vector<app::Parameter> movable_parameters(const app::Run& run);

// From 0 to 1.
float share_of(const app::Parameter& parameter, const app::Number& value);

std::string value_label(const app::Parameter& parameter, const app::Number& value, app::Language language);

}  // namespace warploom::ui
