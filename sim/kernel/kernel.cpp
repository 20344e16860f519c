#include "sim/kernel/kernel.h"

#include <algorithm>

namespace warploom {
namespace {

// A block takes all up to the highest that it names.
int barriers_in(const Kernel& kernel) {
  constexpr int kMostBarriers = 16;
  int count = 1;
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    if ((!it.is(ptx::Opcode::bar) && !it.is(ptx::Opcode::barrier)) || it.has("warp") || it.has("cluster")) return;
    const size_t position = it.has("red") ? 1 : 0;
    const bool is_named = position < it.operands.size() && it.operands[position].is(ptx::Operand::Kind::integer);
    count = std::max(count, is_named ? int(it.operands[position].value % kMostBarriers) + 1 : kMostBarriers);
  });
  return count;
}

}  // namespace

Kernel::Kernel(std::shared_ptr<const ptx::Module> ptx, int function, sass::Code machine_code)
    : module(std::move(ptx)),
      flow(ptx::find_flow(*module, function)),
      code(std::move(machine_code)),
      lowering(lower(*module, flow, code)),
      is_cooperative(reads_special_register("%envreg1")),
      barriers(barriers_in(*this)) {}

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
