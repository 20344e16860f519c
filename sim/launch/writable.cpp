#include "sim/launch/writable.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/ptx/roles.h"

namespace warploom::launch {
namespace {

using Kind = ptx::Operand::Kind;

// The allocation that a load from a kernel's parameters gives a pointer into, if it does.
const Allocation* pointed_at(const Kernel& kernel, const Launch& launch, const Device& device,
                             const ptx::Instruction& load) {
  if (!load.is(ptx::Opcode::ld) || load.space() != ptx::Space::param || load.operands.size() < 2) return nullptr;
  const ptx::Operand& address = load.operands[1];
  if (!address.is(Kind::address) || !address.items[0].is(Kind::variable)) return nullptr;
  const std::vector<int>& parameters = kernel.entry().parameters;
  const auto parameter = std::ranges::find(parameters, address.items[0].index);
  if (parameter == parameters.end()) return nullptr;
  const uint64_t offset = kernel.parameter_offsets()[parameter - parameters.begin()] + address.value;
  if (offset >= launch.parameters.size() || launch.parameters.size() - offset < sizeof(uint64_t)) return nullptr;
  return device.near(read_as<uint64_t>(&launch.parameters[offset]));
}

}  // namespace

// Follows each written address back through the arithmetic that made it, as far as the parameters.
std::vector<bool> forecast_writes(const Kernel& kernel, const Launch& launch, const Device& device) {
  std::vector<std::vector<int>> writers(kernel.module->registers.size());
  std::vector<int> pending;
  kernel.flow.for_each_instruction([&](int i) {
    kernel.instruction(i).for_each_written([&](int reg) { writers[reg].push_back(i); });
    const auto use = ptx::memory_use_of(kernel.instruction(i));
    if (use && use->kind != ptx::MemoryUse::Kind::load && use->address->items[0].is(Kind::reg)) {
      pending.push_back(use->address->items[0].index);
    }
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
