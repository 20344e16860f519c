// The named numbers of a draft, which become its sliders.
#pragma once

#include <optional>

#include "app/guess/draft.h"

namespace warploom::app {

Draft::Constant* constant_named(Draft& draft, std::string_view name);

// Adds a constant that is our guess, or changes it. One of that name that the source gave stays. Gives its name.
std::string guess_constant(Draft& draft, const std::string& name, int64_t value, const std::string& slider);
std::string slider_up_to(int64_t most);

// Nothing if the expression is not a whole number at the draft's constants.
std::optional<int64_t> value_in(const Draft& draft, const std::string& expression);

bool mentions_name(std::string_view text, std::string_view name);
void drop_unused_constants(Draft& draft);

}  // namespace warploom::app
