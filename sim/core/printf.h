// C's printf, for a format and arguments that are not the host's own.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace warploom {

struct PrintfArguments {
  std::function<uint64_t(int bytes)> next;  // the next integer's or pointer's bits
  std::function<double()> next_real;
  std::function<std::string(uint64_t)> text_at;  // for %s
};

// A conversion that it does not know is printed as it stands.
std::string format_printf(std::string_view format, const PrintfArguments& arguments);

// Appends unless `printed` is already as long as anyone would read, and then says so once.
void append_printed(std::string& printed, std::string_view text);

}  // namespace warploom
