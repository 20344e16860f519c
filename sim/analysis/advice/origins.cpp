#include "sim/analysis/advice/origins.h"

#include <algorithm>
#include <utility>

#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

Origin origin_of_special(std::string_view name) {
  Origin origin;
  const size_t axis = std::string_view("xyz").find(name.back());
  if (name.starts_with("%tid.") && axis < 3) origin.thread.set(axis);
  if (name.starts_with("%ctaid.") && axis < 3) origin.block.set(axis);
  origin.has_grid_size = name.starts_with("%nctaid");
  if (name.starts_with("%laneid")) origin = {.thread = 1, .is_tangled = true};
  return origin;
}

// Compilers write `or` for an addition that cannot carry.
bool keeps_order(const ptx::Instruction& instruction) {
  using enum ptx::Opcode;
  constexpr std::array kOrderly{add, sub,    mul,     mad, fma, neg,  min,  max,
                                shl, bit_or, bit_not, mov, cvt, cvta, setp, selp};
  return (std::ranges::count(kOrderly, instruction.opcode) > 0 && !instruction.has("hi")) ||
         std::ranges::count(instruction.types, ptx::Type::pred) > 0;
}

Origin origin_of_parameter(const Kernel& kernel, const ptx::Instruction& load) {
  const std::vector<int>& parameters = kernel.entry().parameters;
  std::optional<size_t> position;
  load.operands.back().for_each([&](const ptx::Operand& part) {
    const auto found = std::ranges::find(parameters, part.index);
    if (part.is(ptx::Operand::Kind::variable) && found != parameters.end()) position = found - parameters.begin();
  });
  Origin origin;
  if (position && *position < origin.parameters.size()) origin.parameters.set(*position);
  origin.is_loaded = origin.is_tangled = !position;  // a function's argument or result may be anything
  return origin;
}

Origin origin_of_result(const Kernel& kernel, const ptx::Instruction& instruction, const std::vector<Origin>& origins) {
  if (instruction.is(ptx::Opcode::ld) && instruction.space() == ptx::Space::param)
    return origin_of_parameter(kernel, instruction);
  Origin origin;
  instruction.for_each_read([&](int reg) { origin.add(origins[reg]); });
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.is(ptx::Operand::Kind::special)) origin.add(origin_of_special(operand.name));
  }
  const bool differs_by_lane = origin.thread.any() || origin.is_lanes_data;
  if (const auto use = ptx::memory_use_of(instruction); use || instruction.is(ptx::Opcode::tex))
    return {.is_loaded = true, .is_lanes_data = differs_by_lane || (use && use->kind == ptx::MemoryUse::Kind::atomic)};
  origin.is_loaded |= ptx::control_of(instruction) == ptx::Control::warp_sync;
  origin.is_tangled |= origin.thread.any() && !keeps_order(instruction);
  return origin;
}

}  // namespace

void Origin::add(const Origin& other) {
  thread |= other.thread;
  block |= other.block;
  has_grid_size |= other.has_grid_size;
  is_loaded |= other.is_loaded;
  is_lanes_data |= other.is_lanes_data;
  is_tangled |= other.is_tangled;
  parameters |= other.parameters;
}

std::vector<Origin> find_origins(const Kernel& kernel) {
  std::vector<Origin> origins(kernel.module->registers.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    kernel.flow.for_each_instruction([&](int i) {
      const ptx::Instruction& instruction = kernel.instruction(i);
      instruction.for_each_written([&](int reg) {
        const Origin before = origins[reg];
        origins[reg].add(origin_of_result(kernel, instruction, origins));
        has_grown |= origins[reg] != before;
      });
    });
  }
  return origins;
}

}  // namespace warploom::analysis
