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

Occupancy checked_occupancy(const Kernel& kernel, const LaunchShape& shape, const Profile& gpu,
                            uint32_t declared_shared_bytes) {
  require_valid(shape);
  require_fitting_block(kernel, shape.block);
  const int64_t fixed = kernel.code.instructions.empty() ? declared_shared_bytes : kernel.code.static_shared_bytes;
  const BlockNeeds needs{int(shape.block.volume()), kernel.code.registers,
                         int(std::min<int64_t>(fixed + shape.dynamic_shared_bytes, 1 << 30))};
  require_room(gpu, needs);
  const Occupancy occupancy = occupancy_of(gpu, needs);
  const uint64_t room = uint64_t(gpu.sms) * occupancy.blocks_per_sm;
  if (kernel.is_cooperative() && shape.grid.volume() > room) {
    refuse("launch.grid_not_resident"_id, {{"blocks", shape.grid.volume()}, {"gpu", gpu.name}, {"room", room}});
  }
  return occupancy;
}

}  // namespace warploom
