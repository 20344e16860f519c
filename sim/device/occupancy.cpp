#include "sim/device/occupancy.h"

#include <algorithm>
#include <array>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom {
namespace {

// Registers are given out to whole warps, eight for each lane at a time.
int warps_by_registers(const Profile& gpu, int registers) {
  const int for_each_warp = round_up(std::max(registers, 1), 8) * kWarpSize;
  return gpu.registers_per_sm / kSchedulers / for_each_warp * kSchedulers;
}

}  // namespace

int allotted_shared_bytes(const Profile& gpu, int shared_bytes) {
  return round_up(shared_bytes + gpu.shared_bytes_reserved, gpu.shared_bytes_granule);
}

Occupancy occupancy_of(const Profile& gpu, const BlockNeeds& needs) {
  const int warps = divide_up(needs.threads, kWarpSize);
  const int shared = allotted_shared_bytes(gpu, needs.shared_bytes);
  const std::array limits{
      // in the order of Occupancy::Limiter
      gpu.warps_per_sm / warps,
      warps_by_registers(gpu, needs.registers) / warps,
      needs.shared_bytes > gpu.shared_bytes_per_block ? 0 : gpu.shared_bytes_per_sm / std::max(shared, 1),
      gpu.blocks_per_sm,
  };
  const auto* tightest = std::ranges::min_element(limits);
  return {*tightest, double(*tightest * warps) / gpu.warps_per_sm, Occupancy::Limiter(tightest - limits.begin())};
}

void require_valid(const LaunchShape& shape) {
  constexpr Dim3 kLargestGrid{INT32_MAX, 65535, 65535};
  constexpr Dim3 kLargestBlock{1024, 1024, 64};
  for (int axis = 0; axis < 3; ++axis) {
    const auto require_within = [&](const char* what, uint32_t size, uint32_t most) {
      if (size < 1 || size > most)
        refuse("the {}'s {} size is {}, but a GPU takes 1 to {}", what, "xyz"[axis], size, with_commas(most));
    };
    require_within("grid", shape.grid[axis], kLargestGrid[axis]);
    require_within("block", shape.block[axis], kLargestBlock[axis]);
  }
  if (shape.block.volume() > kMostThreadsInBlock) {
    refuse("a block of {} has {} threads, but a GPU takes at most 1,024. Use a smaller block and a larger grid",
           shape.block.to_string(), with_commas(shape.block.volume()));
  }
}

void require_room(const Profile& gpu, const BlockNeeds& needs) {
  const Occupancy occupancy = occupancy_of(gpu, needs);
  if (occupancy.blocks_per_sm > 0) return;
  if (occupancy.limiter == Occupancy::Limiter::shared_memory) {
    refuse("a block needs {} bytes of shared memory, but the {} gives one at most {}", with_commas(needs.shared_bytes),
           gpu.name, with_commas(gpu.shared_bytes_per_block));
  }
  refuse("a block of {} threads with {} registers each does not fit on an SM of the {}. Use at most {} threads",
         needs.threads, needs.registers, gpu.name,
         std::min(warps_by_registers(gpu, needs.registers), gpu.warps_per_sm) * kWarpSize);
}

const char* name_of(Occupancy::Limiter limiter) {
  constexpr std::array kNames{"threads", "registers", "shared memory", "blocks"};
  return kNames.at(size_t(limiter));
}

}  // namespace warploom
