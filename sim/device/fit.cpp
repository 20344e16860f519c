#include "sim/device/fit.h"

#include <algorithm>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom {
namespace {

void require_fitting_block(const Kernel& kernel, const Dim3& block) {
  const ptx::Function& entry = kernel.entry();
  if (entry.max_threads && block.volume() > entry.max_threads->volume()) {
    refuse("the block has {} threads, but the kernel's __launch_bounds__ allow {}", block.volume(),
           entry.max_threads->volume());
  }
  if (entry.required_threads && block != *entry.required_threads) {
    refuse("the block is {}, but the kernel was compiled for exactly {}", block.to_string(),
           entry.required_threads->to_string());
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
    refuse("the kernel synchronises its whole grid, so all {} must be resident at once, but the {} has room for {}",
           counted(shape.grid.volume(), "block"), gpu.name, with_commas(room));
  }
  return occupancy;
}

}  // namespace warploom
