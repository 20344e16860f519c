#include "sim/checks/footprint.h"

namespace warploom::checks {

Touched* Footprint::touched_by(const Area& area, ptx::MemoryUse::Kind kind) {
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
    for (const int lane : LanesOf(access.lanes)) bytes.add(access.offset(lane), access.site->bytes);
  };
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
