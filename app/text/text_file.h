// A source or a scenario as text, and the characters in it that a word processor may have left.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/text/encoding.h"
#include "sim/core/message.h"

namespace warploom::app {

inline constexpr uint64_t kLargestSource = 16 << 20;

// The first character of some UTF-8: "'x'", or "'，' (U+FF0C, a full-width ',')".
Message describe_character(std::string_view text);

// Throws InputError at the first piece of pasted typography outside comments and strings.
// `code` is the text with those blanked out.
void refuse_pasted_characters(const std::string& file, std::string_view code);

}  // namespace warploom::app
