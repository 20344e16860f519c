#include "sim/device/occupancy.h"

#include <algorithm>
#include <array>

#include "sim/core/error.h"

namespace warploom {
namespace {

// Registers are given out to whole warps, eight for each lane at a time.
int warps_by_registers(const Profile& gpu, int registers) {
  const int for_each_warp = round_up(std::max(registers, 1), 8) * kWarpSize;
  return gpu.registers_per_sm / kSchedulers / for_each_warp * kSchedulers;
}

// An SM gives shared memory the smallest of these sizes that is enough.
int carved_out(const Profile& gpu, int wanted) {
  for (const int kibibytes : {0, 8, 16, 32, 64, 100, 132, 164, 196}) {
    if (kibibytes << 10 >= wanted && (gpu.architecture != 75 || kibibytes >= 32))
      return std::min(kibibytes << 10, gpu.shared_bytes_per_sm);
  }
  return gpu.shared_bytes_per_sm;
}

// From Hopper on, blocks share an SM's barriers: two for each block that it can hold, or one in a GeForce.
int blocks_by_barriers(const Profile& gpu, int barriers) {
  if (gpu.architecture < 90) return gpu.blocks_per_sm;
  return gpu.blocks_per_sm * (gpu.architecture <= 100 ? 2 : 1) / std::max(barriers, 1);
}

}  // namespace

int allotted_shared_bytes(const Profile& gpu, int shared_bytes) {
  return round_up(shared_bytes + gpu.shared_bytes_reserved, gpu.shared_bytes_granule);
}

Occupancy occupancy_of(const Profile& gpu, const BlockNeeds& needs) {
  const int warps = divide_up(needs.threads, kWarpSize);
  const int shared = allotted_shared_bytes(gpu, needs.shared_bytes);
  // A preference gives way if not even one block would fit.
  const int preferred = int(int64_t{gpu.shared_bytes_per_sm} * (needs.carveout < 0 ? 100 : needs.carveout) / 100);
  const int room = carved_out(gpu, std::max(preferred, shared));
  const int by_shared = shared == 0 ? INT32_MAX : room / shared;
  const std::array limits{
      // in the order of Occupancy::Limiter
      gpu.warps_per_sm / warps,
      warps_by_registers(gpu, needs.registers) / warps,
      needs.shared_bytes > gpu.shared_bytes_per_block ? 0 : by_shared,
      gpu.blocks_per_sm,
      blocks_by_barriers(gpu, needs.barriers),
  };
  const auto* tightest = std::ranges::min_element(limits);
  return {*tightest, double(*tightest * warps) / gpu.warps_per_sm, Occupancy::Limiter(tightest - limits.begin()),
          needs.carveout, needs.carveout < 0 ? carved_out(gpu, *tightest * shared) : room};
}

void require_valid(const LaunchShape& shape) {
  constexpr Dim3 kLargestGrid{INT32_MAX, 65535, 65535};
  constexpr Dim3 kLargestBlock{1024, 1024, 64};
  for (int axis = 0; axis < 3; ++axis) {
    const auto require_within = [&](MessageId problem, uint32_t size, uint32_t most) {
      if (size < 1 || size > most)
        refuse(problem, {{"axis", std::string_view("xyz").substr(axis, 1)}, {"size", size}, {"most", most}});
    };
    require_within("launch.grid_size"_id, shape.grid[axis], kLargestGrid[axis]);
    require_within("launch.block_size"_id, shape.block[axis], kLargestBlock[axis]);
    if (shape.cluster[axis] == 0 || shape.grid[axis] % shape.cluster[axis] != 0)
      refuse("launch.uneven_clusters"_id, {{"grid", shape.grid.to_string()}, {"cluster", shape.cluster.to_string()}});
  }
  if (shape.cluster.volume() > kMostBlocksInCluster)
    refuse("launch.large_cluster"_id, {{"blocks", shape.cluster.volume()}, {"most", kMostBlocksInCluster}});
  if (shape.block.volume() > kMostThreadsInBlock) {
    refuse("launch.too_many_threads"_id, {{"block", shape.block.to_string()}, {"threads", shape.block.volume()}});
  }
}

void require_room(const Profile& gpu, const BlockNeeds& needs) {
  const Occupancy occupancy = occupancy_of(gpu, needs);
  if (occupancy.blocks_per_sm > 0) return;
  if (occupancy.limiter == Occupancy::Limiter::shared_memory) {
    refuse("launch.too_much_shared"_id,
           {{"bytes", needs.shared_bytes}, {"gpu", gpu.name}, {"most", gpu.shared_bytes_per_block}});
  }
  const int most = std::min(warps_by_registers(gpu, needs.registers), gpu.warps_per_sm) * kWarpSize;
  refuse("launch.too_many_registers"_id,
         {{"threads", needs.threads}, {"registers", needs.registers}, {"gpu", gpu.name}, {"most", most}});
}

MessageId words_for(Occupancy::Limiter limiter) {
  constexpr std::array kWords{"limiter.threads"_id, "limiter.registers"_id, "limiter.shared_memory"_id,
                              "limiter.blocks"_id, "limiter.barriers"_id};
  return kWords.at(size_t(limiter));
}

}  // namespace warploom
