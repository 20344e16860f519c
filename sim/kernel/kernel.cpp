#include "sim/kernel/kernel.h"

namespace warploom {

std::vector<uint32_t> Kernel::parameter_offsets() const {
  std::vector<uint32_t> offsets;
  uint32_t end = 0;
  for (const int parameter : entry().parameters) {
    const ptx::Variable& variable = module->variables[parameter];
    end = offsets.emplace_back(round_up(end, variable.alignment)) + variable.bytes;
  }
  offsets.push_back(end);
  return offsets;
}

bool Kernel::reads_special_register(std::string_view name) const {
  bool reads = false;
  flow.for_each_instruction([&](int i) {
    for (const ptx::Operand& operand : instruction(i).operands) reads |= operand.name == name;
  });
  return reads;
}

}  // namespace warploom
