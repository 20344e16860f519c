// A first scenario for a bare source, guessed from a kernel's signature. It is a start to edit.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

// Takes the source's first kernel if none is named. Throws InputError if there is none.
std::string guess_scenario(const std::string& file, std::string_view source, const std::string& kernel);

// A TOML string.
std::string quoted(std::string_view text);

}  // namespace warploom::app
