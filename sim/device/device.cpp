#include "sim/device/device.h"

#include <cstring>

namespace warploom {
namespace {

// Each allocation starts in the middle of its own 256 GiB, out of reach of any 32-bit index into another.
constexpr uint64_t kFirstAllocation = uint64_t{4} << 40;
constexpr uint64_t kSpacing = uint64_t{1} << 38;
constexpr uint64_t kReachOfBorrowed = 4096;  // these lie closer together

constexpr uint64_t address_of(int index) { return kFirstAllocation + index * kSpacing + kSpacing / 2; }

}  // namespace

Region region_of(const ptx::Variable& variable) {
  // PTX declares arrays as bytes, so without the source only their alignment hints at their type.
  const int hinted = variable.bytes == 0 || variable.alignment > 8 ? 4 : int(variable.alignment);
  if (variable.element_bytes > 0)
    return {ptx::readable_name(variable.name), variable.space, variable.bytes, variable.element_bytes, variable.shape};
  const bool typed = variable.type != ptx::Type::b8;
  return {ptx::readable_name(variable.name), variable.space, variable.bytes, typed ? bytes_of(variable.type) : hinted};
}

Allocation& Device::allocate(Region region) {
  const int index = int(allocations_.size());
  Pages memory(region.bytes, Pages::Use::dense);
  bytes_in_use_ += region.bytes;
  return allocations_.emplace_back(std::move(region), address_of(index), index, std::move(memory));
}

Allocation& Device::reuse(Region region) {
  if (withdrawn_.empty()) return allocate(std::move(region));
  const int index = withdrawn_.back();
  Pages memory(region.bytes, Pages::Use::dense);
  bytes_in_use_ += region.bytes;
  withdrawn_.pop_back();
  return allocations_[index] = {std::move(region), address_of(index), index, std::move(memory)};
}

Allocation& Device::borrow(Region region, uint64_t address, std::span<std::byte> bytes) {
  Allocation& allocation = reuse({});
  borrowed_[address] = allocation.index;
  bytes_in_use_ += bytes.size();
  return allocation = {std::move(region), address, allocation.index, {}, bytes};
}

const Allocation* Device::near(uint64_t address) const {
  if (!borrowed_.empty()) {
    const auto next = borrowed_.upper_bound(address);
    if (next != borrowed_.begin()) {
      const Allocation& before = allocations_[std::prev(next)->second];
      if (address - before.address < before.region.bytes + kReachOfBorrowed) return &before;
    }
    if (next != borrowed_.end() && next->first - address < kReachOfBorrowed) return &allocations_[next->second];
  }
  const uint64_t index = (address - kFirstAllocation) / kSpacing;
  const bool is_own = index < allocations_.size() && allocations_[index].address == address_of(int(index));
  return is_own ? &allocations_[index] : nullptr;
}

bool Device::free(uint64_t address) {
  const Allocation* allocation = near(address);
  if (allocation == nullptr || allocation->address != address || !allocation->is_live()) return false;
  bytes_in_use_ -= allocation->bytes().size();
  allocations_[allocation->index].memory = {};
  allocations_[allocation->index].lent = {};
  allocations_[allocation->index].written.reset();
  return true;
}

void Device::withdraw(uint64_t address) {
  const int index = near(address)->index;
  bytes_in_use_ -= allocations_[index].bytes().size();
  borrowed_.erase(address);
  allocations_[index] = {.region = allocations_[index].region, .index = index};
  index + 1 == int(allocations_.size()) ? allocations_.pop_back() : withdrawn_.push_back(index);
}

std::byte* Device::at(uint64_t address, uint64_t bytes) const {
  const Allocation* allocation = near(address);
  if (allocation == nullptr || !allocation->is_live()) return nullptr;
  const uint64_t offset = address - allocation->address;
  const uint64_t size = allocation->bytes().size();
  return offset <= size && bytes <= size - offset ? allocation->bytes().data() + offset : nullptr;
}

const std::vector<uint64_t>& Device::load(const ptx::Module& module, const std::map<std::string, uint64_t>& placed) {
  const auto [entry, is_new] = modules_.try_emplace(&module, module.variables.size());
  std::vector<uint64_t>& addresses = entry->second;
  for (size_t i = 0; is_new && i < addresses.size(); ++i) {
    const ptx::Variable& variable = module.variables[i];
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
    const Allocation& allocation =
        placed.contains(variable.name) ? *near(placed.at(variable.name)) : allocate(region_of(variable));
    addresses[i] = allocation.address;
    std::memcpy(allocation.bytes().data(), variable.initial.data(), variable.initial.size());
    for (const ptx::Variable::Pointer& pointer : variable.pointers) {
      const ptx::Operand& target = pointer.target;
      uint64_t value = target.is(ptx::Operand::Kind::function) ? function_address(target.index)
                                                               : addresses[target.index] + target.value;
      if (pointer.byte >= 0) value >>= 8 * pointer.byte;
      std::memcpy(allocation.bytes().data() + pointer.offset, &value, pointer.byte >= 0 ? 1 : bytes_of(variable.type));
    }
  }
  return addresses;
}

uint64_t Device::add_texture(const Texture& texture) {
  textures_[++last_texture_] = texture;
  return last_texture_;
}

const Texture* Device::texture(uint64_t object) const {
  const auto found = textures_.find(object);
  return found == textures_.end() ? nullptr : &found->second;
}

}  // namespace warploom
