// Text as people save it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::app {

inline constexpr uint64_t kLargestSource = 16 << 20;

// UTF-8 with \n line ends and no byte-order mark, from UTF-8, UTF-16 or GBK.
std::string decode_text(std::string_view bytes);

// The first character of some UTF-8: "'x'", or "'，' (U+FF0C, a full-width ',')".
Message describe_character(std::string_view text);

// Throws InputError at the first piece of pasted typography outside comments and strings.
// `code` is the text with those blanked out.
void refuse_pasted_characters(const std::string& file, std::string_view code);

}  // namespace warploom::app
