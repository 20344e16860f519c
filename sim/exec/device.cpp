#include "sim/exec/device.h"

#include <cstring>

namespace warploom::exec {
namespace {

// Each allocation starts in the middle of its own 256 GiB, out of reach of any 32-bit index into another.
constexpr uint64_t kFirstAllocation = uint64_t{4} << 40;
constexpr uint64_t kSpacing = uint64_t{1} << 38;

}  // namespace

Region region_of(const ptx::Variable& variable) {
  // Arrays are declared as bytes, so only their alignment hints at their type.
  const int hinted = variable.bytes == 0 || variable.alignment > 8 ? 4 : int(variable.alignment);
  const bool typed = variable.type != ptx::Type::b8;
  return {ptx::readable_name(variable.name), variable.space, variable.bytes, typed ? bytes_of(variable.type) : hinted};
}

Allocation& Device::allocate(Region region) {
  const int index = int(allocations_.size());
  Pages memory(region.bytes, Pages::Use::dense);
  return allocations_.emplace_back(std::move(region), kFirstAllocation + index * kSpacing + kSpacing / 2, index,
                                   std::move(memory));
}

const Allocation* Device::near(uint64_t address) const {
  const uint64_t index = (address - kFirstAllocation) / kSpacing;
  return index < allocations_.size() ? &allocations_[index] : nullptr;
}

bool Device::free(uint64_t address) {
  const Allocation* allocation = near(address);
  if (allocation == nullptr || allocation->address != address || !allocation->memory) return false;
  allocations_[allocation->index].memory = {};
  return true;
}

std::byte* Device::at(uint64_t address, uint64_t bytes) const {
  const Allocation* allocation = near(address);
  if (allocation == nullptr) return nullptr;
  const uint64_t offset = address - allocation->address;
  const uint64_t size = allocation->bytes().size();
  return offset <= size && bytes <= size - offset ? allocation->memory.data() + offset : nullptr;
}

const std::vector<uint64_t>& Device::load(const ptx::Module& module) {
  const auto [entry, is_new] = modules_.try_emplace(&module, module.variables.size());
  std::vector<uint64_t>& addresses = entry->second;
  for (size_t i = 0; is_new && i < addresses.size(); ++i) {
    const ptx::Variable& variable = module.variables[i];
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
    const Allocation& allocation = allocate(region_of(variable));
    addresses[i] = allocation.address;
    std::memcpy(allocation.memory.data(), variable.initial.data(), variable.initial.size());
    for (const ptx::Variable::Pointer& pointer : variable.pointers) {
      const ptx::Operand& target = pointer.target;
      uint64_t value = target.is(ptx::Operand::Kind::function) ? function_address(target.index)
                                                               : addresses[target.index] + target.value;
      if (pointer.byte >= 0) value >>= 8 * pointer.byte;
      std::memcpy(allocation.memory.data() + pointer.offset, &value, pointer.byte >= 0 ? 1 : bytes_of(variable.type));
    }
  }
  return addresses;
}

uint64_t Device::add_texture(const Texture& texture) {
  textures_.push_back(texture);
  return textures_.size();
}

}  // namespace warploom::exec
