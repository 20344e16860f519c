#include "app/cuda/memory.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "app/cuda/failure.h"
#include "sim/trace/reporter.h"

namespace warploom::runtime {
namespace {

using Kind = Buffer::Kind;

constexpr size_t kFreedToRemember = 64;
constexpr uint64_t kGapBytes = 1 << 20;                   // between shared buffers
constexpr Address kHostsOwnStart = uint64_t{0x55} << 40;  // where Linux puts programs

}  // namespace

std::string Buffer::place_of(Address at) const {
  if (element_bytes == 0) return fmt::format("byte {} of {}", int64_t(at - address), name);
  return Region{name, ptx::Space::global, bytes, element_bytes}.element_at(int64_t(at - address)).english();
}

Memory::~Memory() {
  for (auto& [address, buffer] : buffers_) {
    if (!buffer.is_on_the_device() && !buffer.freed_at) ::munmap(bytes_of(buffer).data(), buffer.bytes);
  }
}

// Addresses are used again only when all have been used.
Address Memory::find_room(uint64_t bytes) {
  const uint64_t needed = round_up(bytes, kGapBytes) + kGapBytes;
  for (int laps = 0; laps < 2;) {
    if (next_shared_ + needed > kSharedStart + kSharedBytes) {
      next_shared_ = kSharedStart;
      ++laps;
    }
    const auto next = buffers_.lower_bound(next_shared_);
    if (next == buffers_.end() || next->first - next_shared_ >= needed)
      return std::exchange(next_shared_, next_shared_ + needed);
    next_shared_ = next->first + round_up(next->second.bytes, kGapBytes) + kGapBytes;
  }
  fail(cudaErrorMemoryAllocation, kFailedCall, "there is no room for so much managed or pinned memory");
}

Buffer& Memory::add(Buffer buffer) {
  const Region region{buffer.name, ptx::Space::global, buffer.bytes, buffer.bytes % 4 == 0 ? 4 : 1};
  if (buffer.kind == Kind::device || buffer.kind == Kind::array) {
    Allocation& allocation = device_.reuse(region);
    buffer.address = allocation.address;
    buffer.region = &allocation.region;
  } else if (buffer.kind != Kind::variable) {
    if (buffer.is_shared()) buffer.address = find_room(buffer.bytes);
    constexpr int kAccess = PROT_READ | PROT_WRITE;
    void* ours = buffer.is_shared() ? ::mmap(nullptr, buffer.bytes, kAccess, MAP_SHARED, child_.shared_file(),
                                             off_t(buffer.address - kSharedStart))
                                    : ::mmap(nullptr, buffer.bytes, kAccess, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ours == MAP_FAILED) refuse("this machine has no room for more managed or pinned memory");
    if (buffer.is_shared()) child_.tell({Order::Kind::map, 0, buffer.address, buffer.bytes});
    buffer.region = &device_.borrow(region, buffer.address, {static_cast<std::byte*>(ours), buffer.bytes}).region;
  }
  if (buffer.kind != Kind::device && buffer.kind != Kind::array) buffer.filled = {0, buffer.bytes};
  if (buffer.kind <= Kind::managed) device_bytes_ += buffer.bytes;
  all_bytes_ += buffer.bytes;
  const Address address = buffer.address;
  return buffers_[address] = std::move(buffer);
}

void Memory::free(Buffer& buffer, const Site& site) {
  if (!buffer.is_on_the_device()) ::munmap(bytes_of(buffer).data(), buffer.bytes);
  if (buffer.is_shared()) {
    child_.tell({Order::Kind::unmap, 0, buffer.address, buffer.bytes});
    ::fallocate(child_.shared_file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, off_t(buffer.address - kSharedStart),
                off_t(round_up(buffer.bytes, kPageBytes)));
  }
  if (buffer.kind <= Kind::managed) device_bytes_ -= buffer.bytes;
  all_bytes_ -= buffer.bytes;
  device_.free(buffer.address);
  buffer.freed_at = site;
  if (buffer.kind == Kind::registered) return forget(buffer.address);
  freed_.push_back(buffer.address);
  if (freed_.size() <= kFreedToRemember) return;
  forget(freed_.front());
  freed_.pop_front();
}

void Memory::forget(Address address) {
  device_.withdraw(address);
  buffers_.erase(address);
}

Buffer* Memory::find(Address address) {
  const Allocation* allocation = device_.near(address);
  const auto found = allocation == nullptr ? buffers_.end() : buffers_.find(allocation->address);
  if (found == buffers_.end()) return nullptr;
  Buffer& buffer = found->second;
  const bool may_be_the_hosts = buffer.kind == Kind::registered || address >= kHostsOwnStart;
  return buffer.holds(address) || !may_be_the_hosts ? &buffer : nullptr;
}

std::byte* Memory::shared_at(Address address, uint64_t bytes) {
  const Buffer* buffer = find(address);
  return buffer != nullptr && buffer->is_shared() ? device_.at(address, bytes) : nullptr;
}

bool Memory::read(Address address, std::span<std::byte> into) {
  const std::byte* shared = shared_at(address, into.size());
  if (shared != nullptr) std::memmove(into.data(), shared, into.size());
  return shared != nullptr || child_.read(address, into);
}

bool Memory::write(Address address, std::span<const std::byte> bytes) {
  std::byte* shared = shared_at(address, bytes.size());
  if (shared != nullptr) std::memmove(shared, bytes.data(), bytes.size());
  return shared != nullptr || child_.write(address, bytes);
}

std::optional<uint64_t> Memory::size_on_the_heap(Address address) const {
  HeapEntry entry;
  child_.read(heap_table + HeapEntry::slot_of(address) * sizeof(entry), std::as_writable_bytes(std::span(&entry, 1)));
  return address != 0 && entry.is_for(address) ? std::optional(entry.bytes) : std::nullopt;
}

}  // namespace warploom::runtime
