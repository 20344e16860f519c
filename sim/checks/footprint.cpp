#include "sim/checks/footprint.h"

namespace warploom::checks {

void Footprint::accesses(const Access& access) {
  using Kind = ptx::MemoryUse::Kind;
  if (access.area.space != ptx::Space::global) return;
  if (!scope_.covers(access.area)) {
    wrote_unexpectedly_ |= access.site->kind != Kind::load;
    if (!keeps_every_read_) return;
  }

  if (allocations_.size() <= size_t(access.area.allocation)) allocations_.resize(access.area.allocation + 1);
  Touched& touched = allocations_[access.area.allocation];
  const auto mark = [&](ByteSet& bytes) {
    if (bytes.capacity() == 0) bytes = ByteSet(access.area.bytes);
    if (access.is_contiguous) return bytes.add(access.origin, kWarpSize * access.site->bytes);
    for (const int lane : LanesOf(access.lanes)) bytes.add(access.offset(lane), access.site->bytes);
  };
  if (access.site->kind != Kind::store) mark(touched.read);
  if (access.site->kind != Kind::load) mark(touched.written);
  if (access.site->is_strong) mark(touched.strong);
}

void Footprint::merge(const Footprint& other) {
  allocations_.resize(std::max(allocations_.size(), other.allocations_.size()));
  for (size_t i = 0; i < other.allocations_.size(); ++i) {
    allocations_[i].read.add(other.allocations_[i].read);
    allocations_[i].written.add(other.allocations_[i].written);
    allocations_[i].strong.add(other.allocations_[i].strong);
  }
}

bool Footprint::conflicts_with(const Footprint& other) const {
  for (size_t i = 0; i < allocations_.size(); ++i) {
    const Touched& ours = of(i);
    const Touched& theirs = other.of(i);
    if (ours.written.first_in_common(theirs.written) || ours.written.first_in_common(theirs.read) ||
        ours.read.first_in_common(theirs.written))
      return true;
  }
  return false;
}

const Touched& Footprint::of(size_t allocation) const {
  static const Touched nothing;
  return allocation < allocations_.size() ? allocations_[allocation] : nothing;
}

}  // namespace warploom::checks
