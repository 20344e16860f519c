// Text from one encoding to another. Encodings have the names that iconv knows them by.
#pragma once

#include <string>
#include <string_view>

namespace warploom::os {

struct Converted {
  std::string bytes;
  bool is_whole = true;  // false if something could not be converted, and has a mark in its place
};

// With an encoding that the system lacks, only ASCII is converted.
Converted convert(std::string_view bytes, const std::string& from, const std::string& to);

}  // namespace warploom::os
