#include "sim/checks/footprint.h"

namespace warploom::checks {

inline Touched* Footprint::touched_by(const Area& area, ptx::MemoryUse::Kind kind) {
  if (area.space != ptx::Space::global) return nullptr;
  if (!scope_.covers(area)) {
    wrote_unexpectedly_ |= kind != ptx::MemoryUse::Kind::load;
    if (!keeps_every_read_) return nullptr;
  }
  if (allocations_.size() <= size_t(area.allocation)) allocations_.resize(area.allocation + 1);
  return &allocations_[area.allocation];
}

void Footprint::starts(const AsyncOperation& operation) {
  using Kind = ptx::MemoryUse::Kind;
  const Piece* piece = operation.kind == AsyncKind::copy ? nullptr : operation.global_piece();
  const Kind kind = operation.global_use();
  Touched* touched = piece == nullptr ? nullptr : touched_by(piece->area, kind);
  if (touched == nullptr) return;
  const auto mark = [&](ByteSet& bytes) {
    if (bytes.capacity() == 0) bytes = ByteSet(piece->area.bytes);
    for (const Extent& run : piece->runs) bytes.add(run.first, run.end - run.first);
  };
  if (kind != Kind::store) mark(touched->read);
  if (kind != Kind::load) mark(touched->written);
  if (kind == Kind::atomic) mark(touched->strong);
}

void Footprint::accesses(const Access& access) {
  using Kind = ptx::MemoryUse::Kind;
  Touched* touched = touched_by(access.area, access.site->kind);
  if (touched == nullptr) return;
  const auto mark = [&](ByteSet& bytes) {
    if (bytes.capacity() == 0) bytes = ByteSet(access.area.bytes);
    if (access.is_contiguous) return bytes.add(access.origin, kWarpSize * access.site->bytes);
    access.for_each_run([&](uint64_t first, uint64_t count) { bytes.add(first, count); });
  };
  if (access.site->only_contributes) {
    contributed_.resize(allocations_.size());
    return mark(contributed_[access.area.allocation]);
  }
  if (access.site->kind != Kind::store) mark(touched->read);
  if (access.site->kind != Kind::load) mark(touched->written);
  if (access.site->is_strong) mark(touched->strong);
}

void Footprint::merge(const Footprint& other) {
  allocations_.resize(std::max(allocations_.size(), other.allocations_.size()));
  for (size_t i = 0; i < other.allocations_.size(); ++i) {
    allocations_[i].read.add(other.allocations_[i].read);
    allocations_[i].written.add(other.allocations_[i].written);
    allocations_[i].strong.add(other.allocations_[i].strong);
  }
  contributed_.resize(std::max(contributed_.size(), other.contributed_.size()));
  for (size_t i = 0; i < other.contributed_.size(); ++i) contributed_[i].add(other.contributed_[i]);
}

bool Footprint::settle_contributions() {
  bool stand_apart = true;
  for (size_t i = 0; i < contributed_.size(); ++i) {
    Touched& it = allocations_[i];
    stand_apart &= !contributed_[i].first_in_common(it.read) && !contributed_[i].first_in_common(it.written);
    for (ByteSet* bytes : {&it.read, &it.written, &it.strong}) bytes->add(contributed_[i]);
  }
  contributed_.clear();
  return stand_apart;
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
