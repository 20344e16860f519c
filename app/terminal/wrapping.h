// Lines that fit a terminal, in either language.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

// `text` in lines of at most 100 columns, each with its newline. The first follows `start`, and the others are indented
// by `indent`. Lines end between words, or between Chinese characters.
std::string wrapped(std::string_view start, std::string_view text, size_t indent);

}  // namespace warploom::app
