#include "sim/checks/unwritten.h"

namespace warploom::checks {

void doubt_unwritten(Watch& watch, const Access& access, int lane, uint32_t bytes) {
  const Region& region = watch.regions[access.area.region];
  const bool is_hosts = region.space == ptx::Space::global && region.name != kHeapName;
  MessageId message = is_hosts ? "unwritten.global"_id : "unwritten.heap"_id;
  if (region.space == ptx::Space::shared) message = "unwritten.shared"_id;
  if (region.space == ptx::Space::local) message = "unwritten.local"_id;

  const Culprit reader = watch.culprit(access, lane);
  const int first = std::countr_zero(bytes);
  const Place place{access.offset(lane) + first - first % region.element_bytes, access.area.region};
  // Benchmarks often run on memory whose contents no one cares about.
  watch.doubt(
      FindingKind::uninitialized, is_hosts ? Severity::warning : Severity::error, reader, bytes,
      [=, &watch](Finding& finding) { watch.describe(finding, reader, place, message); },
      watch.follower.could_be_padding(*access.site, bytes));
}

// A kernel that calls malloc has local memory too, for the call.
UnwrittenChecker::UnwrittenChecker(Watch& watch, Device& device)
    : watch_(watch),
      device_(device),
      has_work_(watch.regions.front().bytes > 0 || std::ranges::any_of(device.allocations(), [](const Allocation& it) {
                  return it.written.has_value();
                })) {}

void UnwrittenChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  ByteSet& local = local_.take(seat);
  local.clear();
  if (local.capacity() == 0) local = ByteSet(start_of(watch_.shape.warps_per_block(), 0));
  attention.listen(Topic::accesses, has_work_);
  attention.listen(Topic::asynchrony, has_work_);
}

void UnwrittenChecker::takes_frame(int warp, int lane, Extent bytes, bool has_values) {
  const uint64_t first = start_of(warp, lane) + bytes.first;
  has_values ? local_->add(first, bytes.end - bytes.first) : local_->remove(first, bytes.end - bytes.first);
}

void UnwrittenChecker::accesses(const Access& access) {
  if (access.area.space == ptx::Space::local) return check_local(access);
  if (access.area.space != ptx::Space::global) return;
  if (const std::optional<ByteSet>& earlier = device_.allocations()[access.area.allocation].written)
    check_global(access, *earlier);
}

ByteSet& UnwrittenChecker::written_in(const Area& area) {
  ByteSet& own = global_[area.allocation];
  if (own.capacity() == 0) own = ByteSet(area.bytes);
  return own;
}

// A box may well take in padding, so what a bulk copy reads is not doubted.
void UnwrittenChecker::starts(const AsyncOperation& operation) {
  for (const Piece& piece : operation.writes) {
    if (piece.area.space != ptx::Space::global || !device_.allocations()[piece.area.allocation].written) continue;
    for (const Extent& run : piece.runs) written_in(piece.area).add(run.first, run.end - run.first);
  }
}

void UnwrittenChecker::check_local(const Access& access) {
  const int size = access.site->bytes;
  for (const int lane : LanesOf(access.lanes)) {
    const uint64_t first = start_of(access.warp, lane) + access.offset(lane);
    const uint32_t missing = lanes_below(size) & ~local_->bits_at(first, size);
    if (missing == 0) continue;
    if (access.site->kind != ptx::MemoryUse::Kind::store) doubt_unwritten(watch_, access, lane, missing);
    if (access.site->kind != ptx::MemoryUse::Kind::load) local_->add(first, size);
  }
}

void UnwrittenChecker::check_global(const Access& access, const ByteSet& earlier) {
  using Kind = ptx::MemoryUse::Kind;
  const int size = access.site->bytes;
  ByteSet& own = written_in(access.area);

  const bool may_store_padding = access.site->kind == Kind::store && watch_.follower.is_following(access.warp);
  if (access.is_contiguous && !may_store_padding) {
    const uint64_t count = uint64_t{kWarpSize} * size;
    if (access.site->kind == Kind::store) return own.add(access.origin, count);
    if (!earlier.first_missing(access.origin, count)) return;
  }
  for (const int lane : LanesOf(access.lanes)) {
    const uint64_t first = access.offset(lane);
    const uint32_t missing = lanes_below(size) & ~earlier.bits_at(first, size) & ~own.bits_at(first, size);
    if (missing == 0) continue;
    if (access.site->kind != Kind::store) doubt_unwritten(watch_, access, lane, missing);
    if (access.site->kind == Kind::load) continue;
    // A copy of unwritten padding is still unwritten. Any other doubt has just been reported.
    const uint32_t doubtful = may_store_padding ? watch_.follower.doubtful_bytes(access, lane) : 0;
    if (doubtful == 0 || !watch_.follower.could_be_padding(*access.site, doubtful)) {
      own.add(first, size);
    } else {
      for (const int byte : LanesOf(missing & ~doubtful)) own.add(first + byte, 1);
    }
  }
}

void UnwrittenChecker::hand_over() const {
  for (const auto& [index, bytes] : global_.all()) note_as_written(device_.allocation(index), bytes);
}

void note_as_written(Allocation& allocation, const ByteSet& bytes) {
  std::optional<ByteSet>& written = allocation.written;
  if (!written || bytes.end() == 0) return;
  written->add(bytes);
  if (!written->first_missing(0, written->capacity())) written.reset();
}

}  // namespace warploom::checks
