#include "sim/checks/footprint.h"

#include <algorithm>

#include "sim/core/bytes.h"

namespace warploom::checks {

void Footprint::Bits::set(uint64_t first, uint64_t count, uint64_t capacity) {
  if (!words_) words_ = Pages(divide_up(capacity, 64) * sizeof(uint64_t));
  low_ = std::min(low_, first / 64);
  high_ = std::max(high_, divide_up(first + count, 64));
  while (count > 0) {
    const uint64_t here = std::min(count, 64 - first % 64);
    words_.as<uint64_t>()[first / 64] |= low_bits(~uint64_t{0}, int(here)) << first % 64;
    first += here;
    count -= here;
  }
}

void Footprint::Bits::merge(const Bits& other) {
  if (!other.words_) return;
  if (!words_) words_ = Pages(other.words_.bytes().size());
  for (size_t i = other.low_; i < other.high_; ++i) words_.as<uint64_t>()[i] |= other.words_.as<uint64_t>()[i];
  low_ = std::min(low_, other.low_);
  high_ = std::max(high_, other.high_);
}

bool Footprint::Bits::overlaps(const Bits& other) const {
  for (size_t i = std::max(low_, other.low_); i < std::min(high_, other.high_); ++i) {
    if (words_.as<uint64_t>()[i] & other.words_.as<uint64_t>()[i]) return true;
  }
  return false;
}

uint64_t Footprint::Bits::end() const { return high_ == 0 ? 0 : high_ * 64 - std::countl_zero(used().back()); }

void Footprint::accesses(const Access& access) {
  if (access.area.space != ptx::Space::global) return;
  if (!scope_.covers(access.area)) {
    wrote_unexpectedly_ |= access.site->kind != ptx::MemoryUse::Kind::load;
    return;
  }
  if (regions_.size() <= size_t(access.area.region)) regions_.resize(access.area.region + 1);
  Marks& marks = regions_[access.area.region];
  const auto mark = [&](Bits& bits) {
    if (access.is_contiguous) {
      bits.set(access.origin, kWarpSize * access.site->bytes, access.area.bytes);
      return;
    }
    for (const int lane : LanesOf(access.lanes)) bits.set(access.offset(lane), access.site->bytes, access.area.bytes);
  };
  if (access.site->kind != ptx::MemoryUse::Kind::store) mark(marks.read);
  if (access.site->kind != ptx::MemoryUse::Kind::load) mark(marks.written);
}

void Footprint::merge(const Footprint& other) {
  regions_.resize(std::max(regions_.size(), other.regions_.size()));
  for (size_t i = 0; i < other.regions_.size(); ++i) {
    regions_[i].read.merge(other.regions_[i].read);
    regions_[i].written.merge(other.regions_[i].written);
  }
}

bool Footprint::conflicts_with(const Footprint& other) const {
  for (size_t i = 0; i < std::min(regions_.size(), other.regions_.size()); ++i) {
    const Marks& ours = regions_[i];
    const Marks& theirs = other.regions_[i];
    if (ours.written.overlaps(theirs.written) || ours.written.overlaps(theirs.read) ||
        ours.read.overlaps(theirs.written)) {
      return true;
    }
  }
  return false;
}

bool Footprint::was_read(int region) const {
  return size_t(region) < regions_.size() && regions_[region].read.end() > 0;
}

uint64_t Footprint::written_end(int region) const {
  return size_t(region) < regions_.size() ? regions_[region].written.end() : 0;
}

uint64_t Footprint::bytes_written(int region) const {
  if (written_end(region) == 0) return 0;
  uint64_t bytes = 0;
  for (const uint64_t word : regions_[region].written.used()) bytes += word == ~uint64_t{0} ? 64 : std::popcount(word);
  return bytes;
}

}  // namespace warploom::checks
