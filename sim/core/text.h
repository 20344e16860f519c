// Small pieces of wording that reports, findings and views share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warploom {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

std::string with_commas(uint64_t number);                // "1,048,576"
std::string listed(std::span<const std::string> names);  // "a, b, c"

// Replaces control characters, so that a user's text cannot drive the terminal that shows it.
std::string printable(std::string_view text);

}  // namespace warploom
