#include "sim/exec/layout.h"

#include <algorithm>
#include <cstring>

#include "sim/core/error.h"
#include "sim/device/device.h"

namespace warploom::exec {
namespace {

using ptx::Space;
constexpr uint32_t kSlotAlignment = 32;
constexpr uint32_t kRecursionBytes = 64 << 10;
constexpr uint64_t kLargestFrame = 512 << 10;  // the hardware's limit on a thread's local memory

uint32_t slot_bytes(int lane_bytes) { return lane_bytes == 0 ? kSlotAlignment : lane_bytes * kWarpSize; }

}  // namespace

int lane_bytes_of(ptx::Type type) { return type == ptx::Type::pred ? 0 : std::max(bytes_of(type), 4); }

Layout::Layout(const Kernel& kernel, Program& program)
    : kernel_(kernel),
      program_(program),
      addresses_(kernel.module->variables.size()),
      lives_(kernel.module->registers.size()) {
  find_lives();
  place_shared();
  place_frames();
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  for (size_t i = 0; i + 1 < offsets.size(); ++i) addresses_[kernel.entry().parameters[i]] = offsets[i];
  program.variable_offsets = addresses_;
}

void Layout::find_lives() {
  kernel_.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& instruction = kernel_.instruction(i);
    const int segment = kernel_.flow.segment_of[i];
    // Other warps run, and use the common bank, while this one waits.
    const ptx::Control control = ptx::control_of(instruction);
    const bool may_wait =
        control == ptx::Control::barrier || control == ptx::Control::warp_sync || control == ptx::Control::phase_wait;
    const auto use = [&](int reg, bool is_whole_write) {
      Life& life = lives_[reg];
      life.lasts |= may_wait || (life.segment < 0 ? !is_whole_write : life.segment != segment);
      life.segment = segment;
      life.last_use = i;
    };
    instruction.for_each_read([&](int reg) {
      use(reg, false);
      lives_[reg].is_read = true;
    });
    instruction.for_each_written([&](int reg) {
      use(reg, !instruction.guard && !instruction.is(ptx::Opcode::wgmma));
      ++lives_[reg].writers;
    });
  });
}

void Layout::choose_shared_addressing() {
  kernel_.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel_.instruction(i);
    program_.packs_shared |= it.is(ptx::Opcode::wgmma);
    program_.has_true_offsets |= it.is(ptx::Opcode::wgmma) || it.is(ptx::Opcode::mapa) || it.has("bulk");
  });
}

void Layout::place_shared() {
  constexpr uint32_t kDriversBytes = 1024;
  choose_shared_addressing();
  const size_t most_variables = program_.has_true_offsets ? 120 : 250;
  const bool has_drivers = kernel_.reads_special_register("%reserved_smem_offset_1");
  uint32_t end = 0;
  const auto place = [&](const Region& region, uint32_t alignment, bool is_drivers = false) {
    const uint32_t offset = round_up(end, program_.has_true_offsets ? std::max(alignment, 4U) : alignment);
    end = offset + region.bytes;
    const uint32_t address =
        program_.shared_address(program_.shared.size(), offset + (has_drivers ? 0 : kDriversBytes));
    return program_.shared.emplace_back(region, offset, is_drivers, address).address;
  };
  if (has_drivers) place({kDriversSharedName, Space::shared, kDriversBytes, 4}, 1, true);

  Region dynamic{kDynamicSharedName, Space::shared, 0, 4};
  uint32_t dynamic_alignment = 16;
  std::vector<int> aliases;
  for (const int index : kernel_.flow.variables) {
    const ptx::Variable& variable = kernel_.module->variables[index];
    if (variable.space != Space::shared) continue;
    if (variable.bytes > kLargestFrame || (variable.bytes > 0 && program_.shared.size() == most_variables))
      refuse("launch.large_shared"_id, {{"name", ptx::readable_name(variable.name)}});
    if (variable.bytes > 0) {
      addresses_[index] = place(region_of(variable), variable.alignment);
      continue;
    }
    dynamic = region_of(variable);
    dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
    aliases.push_back(index);
  }
  const uint32_t address = place(dynamic, program_.has_true_offsets ? dynamic_alignment : 1);
  for (const int index : aliases) addresses_[index] = address;
}

void Layout::place_frames() {
  const ptx::Module& module = *kernel_.module;
  program_.functions.resize(module.functions.size());
  for (int index = 0; index < int(module.variables.size()); ++index) {
    const ptx::Variable& variable = module.variables[index];
    if (!is_in_frame(index)) continue;
    uint32_t& end = program_.functions[variable.function].frame_bytes;
    addresses_[index] = round_up(end, variable.alignment);
    if (addresses_[index] + variable.bytes > kLargestFrame) {
      refuse("launch.large_frame"_id, {{"name", ptx::readable_name(module.functions[variable.function].name)}});
    }
    end = addresses_[index] + variable.bytes;
  }
  for (const int index : kernel_.flow.functions) {
    FunctionCode& function = program_.functions[index];
    if (kernel_.flow.functions.size() > 1) function.frame_bytes = round_up(function.frame_bytes, 16);
    for (const int parameter : module.functions[index].parameters) function.parameters.push_back(frame_part(parameter));
    for (const int result : module.functions[index].results) function.results.push_back(frame_part(result));
    program_.local_bytes += function.frame_bytes;
    program_.is_recursive |= kernel_.flow.is_recursive[index];
  }
  if (program_.is_recursive) program_.local_bytes += kRecursionBytes;
}

bool Layout::is_kernel_parameter(int variable) const {
  const int function = kernel_.module->variables[variable].function;
  return function >= 0 && kernel_.module->functions[function].is_kernel &&
         std::ranges::count(kernel_.module->functions[function].parameters, variable) > 0;
}

bool Layout::is_on_the_device(int variable) const {
  const Space space = kernel_.module->variables[variable].space;
  return space == Space::global || space == Space::constant;
}

bool Layout::is_in_frame(int index) const {
  const ptx::Variable& variable = kernel_.module->variables[index];
  return variable.function >= 0 &&
         (variable.space == Space::local || (variable.space == Space::param && !is_kernel_parameter(index)));
}

FramePart Layout::frame_part(int variable) const {
  return {uint32_t(addresses_[variable]), uint32_t(kernel_.module->variables[variable].bytes)};
}

void Layout::begin_segment(int segment) {
  function_ = kernel_.instruction(kernel_.flow.segments[segment].first).function;
}

void Layout::end_instruction(int index) {
  const auto release = [&](int reg) {
    Life& life = lives_[reg];
    if (!life.lasts && life.last_use == index && life.slot)
      temporaries_.push_back(*std::exchange(life.slot, std::nullopt));
  };
  kernel_.instruction(index).for_each_read(release);
  kernel_.instruction(index).for_each_written(release);
  for (const Slot& slot : std::exchange(temporaries_, {})) spare_[slot.lane_bytes].push_back(slot);
}

Slot Layout::of_register(int index) {
  Life& life = lives_[index];
  if (!life.slot) {
    const int lane_bytes = lane_bytes_of(kernel_.module->registers[index].type);
    life.slot = life.lasts ? lasting(lane_bytes) : temporary(lane_bytes);
    if (!life.lasts) temporaries_.pop_back(), last_uses_[life.slot->offset] = life.last_use;
  }
  return program_.registers[index] = *life.slot;
}

void Layout::try_to_share(int index, Slot value) {
  Life& life = lives_[index];
  if (!value.is_fixed || life.writers != 1 || life.slot ||
      value.lane_bytes != lane_bytes_of(kernel_.module->registers[index].type))
    return;
  life.slot = value;
  life.lasts = true;
}

Slot Layout::fresh_common(int lane_bytes, bool is_fixed) {
  const Slot slot{uint32_t(program_.common.size()), Slot::common, uint8_t(lane_bytes), is_fixed};
  program_.common.resize(slot.offset + slot_bytes(lane_bytes));
  return slot;
}

Slot Layout::temporary(int lane_bytes) {
  std::vector<Slot>& spare = spare_[lane_bytes];
  if (spare.empty()) spare.push_back(fresh_common(lane_bytes, false));
  temporaries_.push_back(spare.back());
  spare.pop_back();
  last_uses_[temporaries_.back().offset] = 0;
  return temporaries_.back();
}

Slot Layout::lasting(int lane_bytes) {
  const Slot slot{program_.own_bytes, Slot::own, uint8_t(lane_bytes)};
  program_.own_bytes += slot_bytes(lane_bytes);
  if (kernel_.flow.is_recursive[function_]) program_.functions[function_].saved.push_back(slot);
  return slot;
}

Slot Layout::constant(uint64_t bits, int lane_bytes) {
  if (lane_bytes == 0) bits = bits != 0 ? kAllLanes : 0;
  const auto [entry, is_new] = constants_.try_emplace({bits, lane_bytes});
  if (is_new) {
    entry->second = fresh_common(lane_bytes);
    const size_t step = std::max(lane_bytes, 4);
    for (size_t at = entry->second.offset; at < program_.common.size(); at += step)
      std::memcpy(&program_.common[at], &bits, step);
  }
  return entry->second;
}

Slot Layout::constant(const Lanes<uint32_t>& values) {
  const Slot slot = fresh_common(4);
  std::memcpy(&program_.common[slot.offset], values.data(), sizeof(values));
  return slot;
}

Slot Layout::relocated(int variable, int64_t offset, int lane_bytes) {
  const auto [entry, is_new] = relocated_.try_emplace({variable, offset, lane_bytes});
  if (is_new) program_.relocations.push_back({entry->second = fresh_common(lane_bytes), variable, offset});
  return entry->second;
}

Slot Layout::parameter(uint32_t offset, int lane_bytes) {
  for (const ParameterSlot& it : program_.parameters) {
    if (it.offset == offset && it.slot.lane_bytes == lane_bytes) return it.slot;
  }
  return program_.parameters.emplace_back(fresh_common(lane_bytes), offset).slot;
}

Slot Layout::of_block(const BlockRegister& special) {
  std::vector<BlockRegister>& all = program_.block_registers;
  const auto index = uint32_t(std::ranges::find(all, special) - all.begin());
  if (index == all.size()) all.push_back(special);
  return {index * slot_bytes(4), Slot::of_block, 4, true};
}

}  // namespace warploom::exec
