// Help with a misspelt name.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::app {

// "Did you mean 'grid'?" if a known word is close to `word`, and otherwise nothing.
Message did_you_mean(std::string_view word, std::span<const std::string> known);

}  // namespace warploom::app
