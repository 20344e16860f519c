#include "sim/launch/writable.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/device/tensor_map.h"
#include "sim/ptx/roles.h"

namespace warploom::launch {
namespace {

using Kind = ptx::Operand::Kind;

// The allocation that a load from a kernel's parameters gives a pointer into, if it does. A parameter whose address
// is taken may be a tensor map, which starts with one.
const Allocation* pointed_at(const Kernel& kernel, const Launch& launch, const Device& device,
                             const ptx::Instruction& load) {
  if (load.operands.size() < 2) return nullptr;
  const ptx::Operand& address = load.operands[1];
  const bool loads = load.is(ptx::Opcode::ld) && load.space() == ptx::Space::param && address.is(Kind::address);
  const ptx::Operand& variable = loads ? address.items[0] : address;
  if (!variable.is(Kind::variable)) return nullptr;
  if (!loads && kernel.module->variables[variable.index].alignment < TensorMap::kAlignment) return nullptr;
  const std::vector<int>& parameters = kernel.entry().parameters;
  const auto parameter = std::ranges::find(parameters, variable.index);
  if (parameter == parameters.end()) return nullptr;
  const uint64_t offset = kernel.parameter_offsets()[parameter - parameters.begin()] + address.value;
  if (offset >= launch.parameters.size() || launch.parameters.size() - offset < sizeof(uint64_t)) return nullptr;
  return device.near(read_as<uint64_t>(&launch.parameters[offset]));
}

const ptx::Operand* written_by(const ptx::Instruction& it) {
  if (it.has("bulk_group") && !it.operands.empty() && it.operands[0].is(Kind::address)) return it.operands.data();
  const auto use = ptx::memory_use_of(it);
  return use && use->kind != ptx::MemoryUse::Kind::load ? use->address : nullptr;
}

}  // namespace

// Follows each written address back through the arithmetic that made it, as far as the parameters.
std::vector<bool> forecast_writes(const Kernel& kernel, const Launch& launch, const Device& device) {
  std::vector<std::vector<int>> writers(kernel.module->registers.size());
  std::vector<int> pending;
  kernel.flow.for_each_instruction([&](int i) {
    kernel.instruction(i).for_each_written([&](int reg) { writers[reg].push_back(i); });
    const ptx::Operand* address = written_by(kernel.instruction(i));
    if (address != nullptr && address->items[0].is(Kind::reg)) pending.push_back(address->items[0].index);
  });

  std::vector<bool> written(device.allocations().size(), true);
  kernel.flow.for_each_instruction([&](int i) {
    const Allocation* allocation = pointed_at(kernel, launch, device, kernel.instruction(i));
    if (allocation != nullptr && kernel.flow.functions.size() == 1) written[allocation->index] = false;
  });
  while (!pending.empty()) {
    const std::vector<int> sources = std::exchange(writers[pending.back()], {});
    pending.pop_back();
    for (const int i : sources) {
      const ptx::Instruction& source = kernel.instruction(i);
      if (const Allocation* allocation = pointed_at(kernel, launch, device, source)) written[allocation->index] = true;
      if (!ptx::memory_use_of(source)) source.for_each_read([&](int reg) { pending.push_back(reg); });
    }
  }
  return written;
}

}  // namespace warploom::launch
