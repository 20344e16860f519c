// One compiled SIMT kernel with everything that is known about it before it runs.
#pragma once

#include <memory>
#include <string>

#include "sim/kernel/lowering.h"
#include "sim/ptx/flow.h"

namespace warploom {

struct Kernel {
  // `machine_code` may be empty. The kernel then runs and counts as written, and cannot be timed.
  Kernel(std::shared_ptr<const ptx::Module> ptx, int function, sass::Code machine_code);

  const ptx::Function& entry() const { return module->functions[flow.kernel]; }
  const ptx::Instruction& instruction(int index) const { return module->instructions[index]; }

  // Where each parameter starts in the bytes of a launch, and last of all their size.
  std::vector<uint32_t> parameter_offsets() const;
  bool reads_special_register(std::string_view name) const;
  // A launch that names no cluster gets the kernel's own __cluster_dims__.
  LaunchShape with_own_cluster(LaunchShape shape) const {
    if (shape.cluster_size() != 1) return shape;
    const Dim3 size = shape.cluster = entry().required_cluster.value_or(Dim3());
    if (entry().grid_counts_clusters)
      shape.grid = {shape.grid.x * size.x, shape.grid.y * size.y, shape.grid.z * size.z};
    return shape;
  }

  std::shared_ptr<const ptx::Module> module;
  ptx::Flow flow;
  sass::Code code;
  Lowering lowering;
  bool is_cooperative;  // it calls cooperative_groups' grid sync, so all its blocks must be resident together
  int barriers;         // that each block takes
};

struct Launch {
  LaunchShape shape;
  std::string parameters;        // laid out as Kernel::parameter_offsets() says
  int carveout = -1;             // the percentage of the most shared memory that the program prefers, if it has said
  bool names_a_cluster = false;  // even one of a single block
};

}  // namespace warploom
