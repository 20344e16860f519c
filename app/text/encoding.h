// Text as people save it. uchardet names a file's encoding, and iconv converts it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warploom::app {

// UTF-8 with \n line ends and no byte-order mark. A byte that means nothing becomes U+FFFD.
std::string decode_text(std::string_view bytes);

// The reverse, with the encoding, mark and line ends of `original`. Nothing if that encoding lacks a character.
std::optional<std::string> encode_like(std::string_view text, std::string_view original);

}  // namespace warploom::app
