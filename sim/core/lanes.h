// A warp is 32 lanes. A set of lanes is a mask, and a value that every lane has is an array.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace warploom {

inline constexpr int kWarpSize = 32;

using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <typename T>
using Lanes = std::array<T, kWarpSize>;

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask mask, int lane) { return (mask & lane_bit(lane)) != 0; }
constexpr int lane_count(LaneMask mask) { return std::popcount(mask); }
constexpr int first_lane(LaneMask mask) { return std::countr_zero(mask); }
constexpr LaneMask lanes_below(int lane) { return lane >= kWarpSize ? kAllLanes : lane_bit(lane) - 1; }

// for (int lane : LanesOf(mask)) visits the lanes of a mask from the lowest up.
class LanesOf {
 public:
  constexpr explicit LanesOf(LaneMask mask) : rest_(mask) {}
  constexpr LanesOf begin() const { return *this; }
  static constexpr LanesOf end() { return LanesOf(0); }
  constexpr int operator*() const { return first_lane(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const LanesOf&) const = default;

 private:
  LaneMask rest_;
};

}  // namespace warploom
