#include "sim/kernel/own_maps.h"

namespace warploom {

std::optional<OwnMaps> own_maps_of(const Kernel& kernel) {
  const std::vector<int>& parameters = kernel.entry().parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ptx::Variable& variable = kernel.module->variables[parameters[i]];
    if (!variable.is_hidden || variable.is_array) continue;
    OwnMaps maps{.parameter = kernel.parameter_offsets()[i]};
    kernel.flow.for_each_instruction([&](int it) { maps.count += int(kernel.instruction(it).has("cp_fenceproxy")); });
    return maps;
  }
  return std::nullopt;
}

}  // namespace warploom
