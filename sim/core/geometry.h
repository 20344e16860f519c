// The shape of a launch, and the arithmetic that goes with it.
#pragma once

#include <cstdint>
#include <string>

#include "sim/core/lanes.h"

namespace warploom {

template <typename T>
constexpr T divide_up(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step;
}

template <typename T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
  return divide_up(value, step) * step;
}

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  constexpr uint64_t volume() const { return uint64_t{x} * y * z; }
  constexpr uint32_t operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr int rank() const { return z > 1 ? 3 : y > 1 ? 2 : 1; }
  constexpr bool operator==(const Dim3&) const = default;

  // Threads and blocks are numbered with x varying fastest.
  constexpr Dim3 position_of(uint64_t number) const {
    return {uint32_t(number % x), uint32_t(number / x % y), uint32_t(number / x / y)};
  }

  constexpr uint64_t number_of(const Dim3& position) const {
    return (uint64_t{position.z} * y + position.y) * x + position.x;
  }

  std::string to_string() const;               // "4" or "16 × 16"
  std::string name_of(uint64_t number) const;  // "3" or "(3, 1)"
};

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared_bytes = 0;
  Dim3 cluster;  // blocks that run together, and can use each other's shared memory

  constexpr int warps_per_block() const { return int(divide_up(block.volume(), kWarpSize)); }
  constexpr LaneMask lanes_of_warp(int warp) const { return lanes_below(int(block.volume()) - warp * kWarpSize); }
  constexpr bool operator==(const LaunchShape&) const = default;

  // Blocks start cluster by cluster, and within one by rank. A block's turn is its place in that order.
  constexpr int cluster_size() const { return int(cluster.volume()); }
  constexpr Dim3 clusters() const { return {grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z}; }
  uint64_t block_in_turn(uint64_t turn) const;
  uint64_t turn_of(uint64_t number) const;
  int rank_of(uint64_t number) const { return int(turn_of(number) % cluster_size()); }
  uint64_t peer_of(uint64_t number, int rank) const { return block_in_turn(turn_of(number) - rank_of(number) + rank); }
};

}  // namespace warploom
