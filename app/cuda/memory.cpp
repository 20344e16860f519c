#include "app/cuda/memory.h"

#include "app/cuda/failure.h"

namespace warploom::runtime {
namespace {

using Kind = Buffer::Kind;

constexpr size_t kFreedToRemember = 64;
constexpr Address kHostsOwnStart = uint64_t{0x55} << 40;  // where Linux puts programs

}  // namespace

Message Buffer::place_of(Address at) const {
  if (element_bytes == 0) return {"kernel.byte"_id, {{"offset", int64_t(at - address)}, {"buffer", name}}};
  return Region{name, ptx::Space::global, bytes, element_bytes}.element_at(int64_t(at - address));
}

Memory::~Memory() {
  for (auto& [address, buffer] : buffers_) {
    if (buffer.is_shared() && !buffer.freed_at) host_.unshare({address, bytes_of(buffer)});
  }
}

void Memory::lend(Buffer& buffer, const Region& region) {
  if (buffer.kind == Kind::registered) buffer.copy = Pages(buffer.bytes);
  const std::optional<Host::Shared> place =
      buffer.is_shared() ? host_.share(buffer.bytes) : Host::Shared{buffer.address, buffer.copy.bytes()};
  if (!place) fail(cudaErrorMemoryAllocation, kFailedCall, "cuda.no_room_to_share"_id);
  buffer.address = place->address;
  // The host may use the addresses of freed memory again.
  std::erase_if(freed_, [&](Address freed) {
    const bool is_taken = buffer.holds(freed) || buffers_.at(freed).holds(buffer.address);
    if (is_taken) forget(freed);
    return is_taken;
  });
  buffer.region = &device_.borrow(region, buffer.address, place->bytes).region;
}

Buffer& Memory::add(Buffer buffer) {
  ++changes_;
  const Region region{buffer.name, ptx::Space::global, buffer.bytes, buffer.bytes % 4 == 0 ? 4 : 1};
  if (buffer.kind == Kind::device || buffer.kind == Kind::array) {
    Allocation& allocation = device_.reuse(region);
    buffer.address = allocation.address;
    buffer.region = &allocation.region;
    if (follows_bytes_ && buffer.kind == Kind::device) buffer.written = &(allocation.written = ByteSet(buffer.bytes));
  } else if (buffer.kind != Kind::variable) {
    lend(buffer, region);
  }
  if (buffer.kind != Kind::device && buffer.kind != Kind::array) buffer.filled = {0, buffer.bytes};
  if (buffer.kind <= Kind::managed) device_bytes_[buffer.device] += buffer.bytes;
  all_bytes_ += buffer.bytes;
  const Address address = buffer.address;
  if (buffer.kind == Kind::registered) registered_.insert(address);
  return buffers_[address] = std::move(buffer);
}

void Memory::free(Buffer& buffer, const Site& site) {
  ++changes_;
  if (buffer.is_shared()) host_.unshare({buffer.address, bytes_of(buffer)});
  if (buffer.kind <= Kind::managed) device_bytes_[buffer.device] -= buffer.bytes;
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
  registered_.erase(address);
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

const Allocation* Memory::on_the_kernels_heap(Address address) const {
  return device_.at(address, 1) != nullptr && device_.near(address)->region.name == kHeapName ? device_.near(address)
                                                                                              : nullptr;
}

std::byte* Memory::shared_at(Address address, uint64_t bytes) {
  const Buffer* buffer = find(address);
  return buffer != nullptr && buffer->is_shared() ? device_.at(address, bytes) : nullptr;
}

bool Memory::read(Address address, std::span<std::byte> into) {
  const std::byte* shared = shared_at(address, into.size());
  if (shared != nullptr) std::memmove(into.data(), shared, into.size());
  return shared != nullptr || host_.read(address, into);
}

bool Memory::write(Address address, std::span<const std::byte> bytes) {
  std::byte* shared = shared_at(address, bytes.size());
  if (shared != nullptr) std::memmove(shared, bytes.data(), bytes.size());
  return shared != nullptr || host_.write(address, bytes);
}

}  // namespace warploom::runtime
