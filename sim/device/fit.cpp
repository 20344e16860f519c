#include "sim/device/fit.h"

#include <algorithm>

#include "sim/core/error.h"

namespace warploom {
namespace {

void require_fitting_block(const Kernel& kernel, const Dim3& block) {
  const ptx::Function& entry = kernel.entry();
  if (entry.max_threads && block.volume() > entry.max_threads->volume()) {
    refuse("launch.past_bounds"_id, {{"threads", block.volume()}, {"most", entry.max_threads->volume()}});
  }
  if (entry.required_threads && block != *entry.required_threads) {
    refuse("launch.not_the_block"_id,
           {{"block", block.to_string()}, {"required", entry.required_threads->to_string()}});
  }
}

}  // namespace

void require_fitting_cluster(const Kernel& kernel, const Dim3& cluster, const Profile& gpu) {
  const ptx::Function& entry = kernel.entry();
  if (cluster.volume() > 1 && gpu.architecture < kFirstWithClusters)
    refuse("launch.no_clusters"_id, {{"gpu", gpu.name}});
  if (entry.required_cluster && cluster != *entry.required_cluster) {
    refuse("launch.not_the_cluster"_id,
           {{"cluster", cluster.to_string()}, {"required", entry.required_cluster->to_string()}});
  }
  if (entry.most_cluster_blocks && int(cluster.volume()) > *entry.most_cluster_blocks)
    refuse("launch.large_cluster"_id, {{"blocks", cluster.volume()}, {"most", *entry.most_cluster_blocks}});
}

BlockNeeds needs_of(const Kernel& kernel, const LaunchShape& shape, int carveout) {
  const int64_t shared_bytes = int64_t{kernel.code.static_shared_bytes} + shape.dynamic_shared_bytes;
  return {int(shape.block.volume()), kernel.code.registers, int(std::min<int64_t>(shared_bytes, 1 << 30)),
          kernel.barriers, carveout};
}

Occupancy checked_occupancy(const Kernel& kernel, const LaunchShape& shape, const Profile& gpu,
                            uint32_t declared_shared_bytes, int carveout) {
  require_valid(kernel.with_own_cluster(shape));
  require_fitting_cluster(kernel, kernel.with_own_cluster(shape).cluster, gpu);
  require_fitting_block(kernel, shape.block);
  BlockNeeds needs = needs_of(kernel, shape, carveout);
  if (kernel.code.instructions.empty())
    needs.shared_bytes = int(std::min<int64_t>(int64_t{declared_shared_bytes} + shape.dynamic_shared_bytes, 1 << 30));
  // The runtime's calculator holds a block with no shared memory to the carveout too, but an H100 does not.
  if (needs.shared_bytes == 0) needs.carveout = kNoCarveout;
  require_room(gpu, needs);
  const Occupancy occupancy = occupancy_of(gpu, needs);
  const uint64_t room = uint64_t(gpu.sms) * occupancy.blocks_per_sm;
  if (kernel.is_cooperative && shape.grid.volume() > room) {
    refuse("launch.grid_not_resident"_id, {{"blocks", shape.grid.volume()}, {"gpu", gpu.name}, {"room", room}});
  }
  return occupancy;
}

}  // namespace warploom
