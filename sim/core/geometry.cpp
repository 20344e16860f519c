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

uint64_t LaunchShape::block_in_turn(uint64_t turn) const {
  if (cluster.rank() == 1) return turn;
  const Dim3 which = clusters().position_of(turn / cluster_size());
  const Dim3 within = cluster.position_of(turn % cluster_size());
  return grid.number_of(
      {which.x * cluster.x + within.x, which.y * cluster.y + within.y, which.z * cluster.z + within.z});
}

uint64_t LaunchShape::turn_of(uint64_t number) const {
  if (cluster.rank() == 1) return number;
  const Dim3 at = grid.position_of(number);
  return clusters().number_of({at.x / cluster.x, at.y / cluster.y, at.z / cluster.z}) * cluster_size() +
         cluster.number_of({at.x % cluster.x, at.y % cluster.y, at.z % cluster.z});
}

}  // namespace warploom
