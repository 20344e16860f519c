#include "sim/device/journal.h"

#include <cstring>

namespace warploom {
namespace {

constexpr uint64_t kChunkBytes = 64 << 10;

}  // namespace

void Use::add(const Use& other) {
  read.add(other.read);
  stored.add(other.stored);
  written.add(other.written);
  is_sampled |= other.is_sampled;
  if (reader < 0) reader = other.reader;
  if (writer < 0) writer = other.writer;
}

Extent Journal::save(size_t allocation, const Extent& extent) {
  if (allocation >= saved_.size()) return extent;  // the launch itself made it
  const std::span<const std::byte> bytes = device_.allocations()[allocation].bytes();
  Saved& saved = saved_[allocation];
  std::call_once(saved.once, [&] { saved.chunks = std::vector<Chunk>(divide_up(bytes.size(), kChunkBytes)); });
  for (uint64_t at = extent.first / kChunkBytes * kChunkBytes; at < extent.end; at += kChunkBytes) {
    Chunk& chunk = saved.chunks[at / kChunkBytes];
    std::call_once(chunk.once, [&] {
      // Most outputs start as zeros, which need no copy.
      const std::span<const std::byte> part = bytes.subspan(at, std::min(kChunkBytes, bytes.size() - at));
      const bool repeats = std::memcmp(part.data(), part.data() + 1, part.size() - 1) == 0;
      chunk.bytes.assign(part.begin(), repeats ? part.begin() + 1 : part.end());
    });
  }
  return {extent.first / kChunkBytes * kChunkBytes, round_up(extent.end, kChunkBytes)};
}

void Journal::wind_back(size_t allocation, std::span<std::byte> bytes) const {
  if (allocation >= saved_.size() || bytes.empty()) return;
  uint64_t at = 0;
  for (const Chunk& chunk : saved_[allocation].chunks) {
    if (chunk.bytes.size() == 1) {
      std::fill_n(&bytes[at], std::min(kChunkBytes, bytes.size() - at), chunk.bytes.front());
    } else {
      std::ranges::copy(chunk.bytes, &bytes[at]);
    }
    at += kChunkBytes;
  }
}

void Journal::look_back(size_t allocation, const Extent& extent,
                        const std::function<void(std::span<const std::byte>)>& visit) const {
  const std::span<const std::byte> present = device_.allocations()[allocation].bytes();
  for (uint64_t at = extent.first; at < extent.end;) {
    const uint64_t count = std::min(extent.end - at, kChunkBytes - at % kChunkBytes);
    const bool is_saved = allocation < saved_.size() && !saved_[allocation].chunks.empty();
    const std::span<const std::byte> kept =
        is_saved ? saved_[allocation].chunks[at / kChunkBytes].bytes : std::span<const std::byte>();
    if (kept.size() == 1) {
      visit(std::vector(count, kept.front()));
    } else {
      visit(kept.empty() ? present.subspan(at, count) : kept.subspan(at % kChunkBytes, count));
    }
    at += count;
  }
}

void Journal::undo() const {
  for (const Allocation& allocation : device_.allocations()) wind_back(allocation.index, allocation.bytes());
}

}  // namespace warploom
