#include "sim/checks/footprint.h"

namespace warploom::checks {

inline Touched* Footprint::touched_by(const Area& area, ptx::MemoryUse::Kind kind) {
  if (area.space != ptx::Space::global) return nullptr;
  if (!scope_.covers(area)) {
    wrote_unexpectedly_ |= kind != ptx::MemoryUse::Kind::load;
    if (!keeps_every_read_) return nullptr;
  }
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
  if (access.site->only_contributes) return mark(contributed_[access.area.allocation]);
  if (access.site->kind != Kind::store) mark(touched->read);
  if (access.site->kind != Kind::load) mark(touched->written);
  if (access.site->is_strong) mark(touched->strong);
}

void Footprint::merge(const Footprint& other) {
  for (const auto& [allocation, touched] : other.all()) allocations_[allocation].add(touched);
  for (const auto& [allocation, bytes] : other.contributed_.all()) contributed_[allocation].add(bytes);
}

bool Footprint::settle_contributions() {
  bool stand_apart = true;
  for (const auto& [allocation, contributed] : contributed_.take()) {
    Touched& it = allocations_[allocation];
    stand_apart &= !contributed.first_in_common(it.read) && !contributed.first_in_common(it.written);
    for (ByteSet* bytes : {&it.read, &it.written, &it.strong}) bytes->add(contributed);
  }
  return stand_apart;
}

bool Footprint::conflicts_with(const Footprint& other) const {
  return std::ranges::any_of(all(), [&](const auto& entry) {
    const Touched& ours = entry.second;
    const Touched& theirs = other.of(entry.first);
    return ours.written.first_in_common(theirs.written) || ours.written.first_in_common(theirs.read) ||
           ours.read.first_in_common(theirs.written);
  });
}

const Touched& Footprint::of(size_t allocation) const {
  static const Touched nothing;
  const auto found = all().find(allocation);
  return found == all().end() ? nothing : found->second;
}

}  // namespace warploom::checks
