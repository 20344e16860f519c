// What the name of an input suggests. It counts only where the code does not say.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warploom::app {

// "rows" of "matrix.rows".
std::string own_name(std::string_view name);

// `words` has spaces between them. "maskWidth", "mask_width" and "MASK_WIDTH" all have the word "mask", and so has
// "masks". A word of five letters or more may also be part of a longer one.
bool has_one_of(std::string_view name, std::string_view words);

// For a radius, a count of channels, a starting place and the like.
std::optional<int64_t> small_value_for(std::string_view name);
std::string real_value_for(std::string_view name);

bool sounds_like_a_size(std::string_view name);
bool sounds_like_an_output(std::string_view name);

}  // namespace warploom::app
