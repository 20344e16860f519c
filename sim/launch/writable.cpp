#include "sim/launch/writable.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/device/tensor_map.h"
#include "sim/ptx/roles.h"

namespace warploom::launch {
namespace {

using Kind = ptx::Operand::Kind;

// The place among a kernel's parameters that an instruction loads, if it does. A parameter whose address is taken may
// be a tensor map, which starts with a pointer.
std::optional<uint64_t> place_loaded_by(const Kernel& kernel, const ptx::Instruction& load) {
  if (load.operands.size() < 2) return std::nullopt;
  const ptx::Operand& address = load.operands[1];
  const bool loads = load.is(ptx::Opcode::ld) && load.space() == ptx::Space::param && address.is(Kind::address);
  const ptx::Operand& variable = loads ? address.items[0] : address;
  if (!variable.is(Kind::variable)) return std::nullopt;
  if (!loads && kernel.module->variables[variable.index].alignment < TensorMap::kAlignment) return std::nullopt;
  const std::vector<int>& parameters = kernel.entry().parameters;
  const auto parameter = std::ranges::find(parameters, variable.index);
  if (parameter == parameters.end()) return std::nullopt;
  return kernel.parameter_offsets()[parameter - parameters.begin()] + address.value;
}

const ptx::Operand* written_by(const ptx::Instruction& it) {
  if (it.has("bulk_group") && !it.operands.empty() && it.operands[0].is(Kind::address)) return it.operands.data();
  const auto use = ptx::memory_use_of(it);
  return use && use->kind != ptx::MemoryUse::Kind::load ? use->address : nullptr;
}

}  // namespace

// Follows each written address back through the arithmetic that made it, as far as the parameters.
WriteForecast::WriteForecast(const Kernel& kernel) {
  std::vector<std::vector<int>> writers(kernel.module->registers.size());
  std::vector<int> pending;
  kernel.flow.for_each_instruction([&](int i) {
    kernel.instruction(i).for_each_written([&](int reg) { writers[reg].push_back(i); });
    const ptx::Operand* address = written_by(kernel.instruction(i));
    if (address != nullptr && address->items[0].is(Kind::reg)) pending.push_back(address->items[0].index);
  });

  kernel.flow.for_each_instruction([&](int i) {
    const std::optional<uint64_t> place = place_loaded_by(kernel, kernel.instruction(i));
    if (place && kernel.flow.functions.size() == 1) loaded_.push_back(*place);
  });
  while (!pending.empty()) {
    const std::vector<int> sources = std::exchange(writers[pending.back()], {});
    pending.pop_back();
    for (const int i : sources) {
      const ptx::Instruction& source = kernel.instruction(i);
      if (const std::optional<uint64_t> place = place_loaded_by(kernel, source)) written_.push_back(*place);
      if (!ptx::memory_use_of(source)) source.for_each_read([&](int reg) { pending.push_back(reg); });
    }
  }
}

std::vector<bool> WriteForecast::of(const Launch& launch, const Device& device) const {
  std::vector<bool> written(device.allocations().size(), true);
  const auto mark = [&](uint64_t place, bool is_written) {
    if (place >= launch.parameters.size() || launch.parameters.size() - place < sizeof(uint64_t)) return;
    if (const Allocation* it = device.near(read_as<uint64_t>(&launch.parameters[place])))
      written[it->index] = is_written;
  };
  for (const uint64_t place : loaded_) mark(place, false);
  for (const uint64_t place : written_) mark(place, true);
  return written;
}

}  // namespace warploom::launch
