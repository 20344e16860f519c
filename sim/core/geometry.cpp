#include "sim/core/geometry.h"

#include <fmt/format.h>

namespace warploom {

std::string Dim3::to_string() const {
  if (rank() == 3) return fmt::format("{} × {} × {}", x, y, z);
  return rank() == 2 ? fmt::format("{} × {}", x, y) : std::to_string(x);
}

std::string Dim3::name_of(uint64_t number) const {
  const Dim3 at = position_of(number);
  if (rank() == 3) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return rank() == 2 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

}  // namespace warploom
