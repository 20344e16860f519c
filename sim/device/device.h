// The simulated GPU's memory: allocations, module variables and textures, which last across launches.
// Allocations lie far apart with nothing mapped between them, so a stray address is caught, and
// can be blamed on the allocation that it is nearest to.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "sim/device/byte_set.h"
#include "sim/device/region.h"
#include "sim/device/texture.h"
#include "sim/os/pages.h"
#include "sim/ptx/module.h"

namespace warploom {

// Shared and local memory appear in the generic address space through windows.
inline constexpr uint64_t kSharedWindow = uint64_t{1} << 40;
inline constexpr uint64_t kLocalWindow = uint64_t{2} << 40;
inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;

constexpr uint64_t function_address(int function) { return 0x7000'0000 + 16 * uint64_t(function); }

struct Allocation {
  Region region;
  uint64_t address = 0;
  int index = 0;
  Pages memory;               // empty once freed
  std::span<std::byte> lent;  // instead, for memory that a host program shares

  // For memory that starts with no value, the bytes that have been given one. Checked launches add to it.
  std::optional<ByteSet> written;

  std::span<std::byte> bytes() const { return memory ? memory.bytes() : lent; }
  bool is_live() const { return bytes().data() != nullptr; }
};

class Device {
 public:
  // The memory starts as zeros.
  Allocation& allocate(Region region);
  // Returns false unless the address is the start of a live allocation.
  bool free(uint64_t address);

  // For memory that a host program sees too, at an address that lies outside the device's own range.
  Allocation& borrow(Region region, uint64_t address, std::span<std::byte> bytes);
  // Frees an allocation and lets reuse() take its place, so a later use of it is no longer recognised.
  void withdraw(uint64_t address);
  // As allocate(), but never during a launch, which takes each index for one allocation.
  Allocation& reuse(Region region);

  const std::deque<Allocation>& allocations() const { return allocations_; }
  uint64_t bytes_in_use() const { return bytes_in_use_; }
  Allocation& allocation(size_t index) { return allocations_[index]; }
  // The allocation that an address belongs to or is near, even if it is outside it; null if there is none.
  const Allocation* near(uint64_t address) const;
  // Null unless all the bytes lie in one live allocation.
  std::byte* at(uint64_t address, uint64_t bytes) const;

  // Allocates and initialises the module's __device__ and __constant__ variables, the first time.
  // Returns their addresses, by variable.
  // Those in `placed` have their memory already.
  const std::vector<uint64_t>& load(const ptx::Module& module, const std::map<std::string, uint64_t>& placed = {});

  // Returns the texture or surface object.
  uint64_t add_texture(const Texture& texture);
  bool remove_texture(uint64_t object) { return textures_.erase(object) > 0; }
  const Texture* texture(uint64_t object) const;

  uint64_t stack_bytes = 1024;         // for each thread; CUDA's default
  uint64_t heap_bytes_left = 8 << 20;  // for malloc in a kernel; CUDA's default

 private:
  std::deque<Allocation> allocations_;
  uint64_t bytes_in_use_ = 0;
  std::map<uint64_t, int> borrowed_;  // by address
  std::vector<int> withdrawn_;
  std::map<const ptx::Module*, std::vector<uint64_t>> modules_;
  std::map<uint64_t, Texture> textures_;
  uint64_t last_texture_ = 0x7465'7800'0000;  // unlike any number that a kernel is likely to be given
};

// A variable's name in the source, and the size of its elements as far as PTX tells.
Region region_of(const ptx::Variable& variable);

}  // namespace warploom
