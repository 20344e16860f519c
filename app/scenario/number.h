// A value in a scenario: a 64-bit integer, or a double once a decimal has taken part.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace warploom::app {

struct Number {
  bool is_real = false;
  int64_t integer = 0;
  double real = 0;
  std::string choice;  // a name that stands for it, until Scenario::settings_with() has looked that up

  static Number of(int64_t value) { return {false, value, double(value)}; }
  static Number of_real(double value) { return {true, 0, value}; }

  // 1e6 serves where an integer is wanted, but 2.5 does not.
  std::optional<int64_t> whole() const {
    if (!is_real) return integer;
    return real == std::trunc(real) && std::abs(real) < 0x1p63 ? std::optional(int64_t(real)) : std::nullopt;
  }
  std::string to_string() const { return is_real ? fmt::format("{}", real) : fmt::format("{}", integer); }
  bool operator==(const Number& other) const {
    return is_real || other.is_real ? real == other.real : integer == other.integer;
  }
};

// Values of a scenario's parameters, by name.
using Settings = std::map<std::string, Number>;

}  // namespace warploom::app
