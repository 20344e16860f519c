#include "sim/device/byte_set.h"

#include <algorithm>
#include <bit>

#include "sim/core/bytes.h"
#include "sim/core/geometry.h"

namespace warploom {
namespace {

constexpr uint64_t kFullWord = ~uint64_t{0};

}  // namespace

void ByteSet::add(uint64_t first, uint64_t count) {
  if (count == 0) return;
  if (!words_) words_ = Pages(divide_up(capacity_, 64) * sizeof(uint64_t));
  low_ = std::min(low_, first / 64);
  high_ = std::max(high_, divide_up(first + count, 64));
  auto* const words = words_.as<uint64_t>();
  const uint64_t last = first + count - 1;
  const uint64_t from_first = kFullWord << first % 64;
  const uint64_t to_last = kFullWord >> (63 - last % 64);
  if (first / 64 == last / 64) return void(words[first / 64] |= from_first & to_last);
  words[first / 64] |= from_first;
  std::fill(words + first / 64 + 1, words + last / 64, kFullWord);
  words[last / 64] |= to_last;
}

void ByteSet::remove(uint64_t first, uint64_t count) {
  while (count > 0) {
    const uint64_t here = std::min(count, 64 - first % 64);
    if (word(first / 64) != 0) words_.as<uint64_t>()[first / 64] &= ~(low_bits(kFullWord, int(here)) << first % 64);
    first += here;
    count -= here;
  }
}

void ByteSet::add(const ByteSet& other) {
  if (!other.words_) return;
  if (!words_) words_ = Pages(other.words_.bytes().size());
  capacity_ = other.capacity_;
  for (uint64_t i = other.low_; i < other.high_; ++i) words_.as<uint64_t>()[i] |= other.words_.as<uint64_t>()[i];
  low_ = std::min(low_, other.low_);
  high_ = std::max(high_, other.high_);
}

void ByteSet::clear() {
  for (uint64_t i = low_; i < high_; ++i) words_.as<uint64_t>()[i] = 0;
  low_ = UINT64_MAX;
  high_ = 0;
}

uint32_t ByteSet::bits_at(uint64_t first, int count) const {
  const int shift = int(first % 64);
  const uint64_t next = shift + count > 64 ? word(first / 64 + 1) << (64 - shift) : 0;
  return uint32_t(low_bits(word(first / 64) >> shift | next, count));
}

std::optional<uint64_t> ByteSet::first_unlike(uint64_t background, uint64_t first, uint64_t count) const {
  const uint64_t end = first + count;
  for (uint64_t at = first; at < end; at = at / 64 * 64 + 64) {
    if (const uint64_t unlike = (word(at / 64) ^ background) >> at % 64)
      return at + std::countr_zero(unlike) < end ? std::optional(at + std::countr_zero(unlike)) : std::nullopt;
    if (background == 0 && at / 64 >= high_) break;
  }
  return std::nullopt;
}

std::optional<uint64_t> ByteSet::first_missing(uint64_t first, uint64_t count) const {
  return first_unlike(kFullWord, first, count);
}

std::optional<uint64_t> ByteSet::first_present(uint64_t first, uint64_t count) const {
  return first_unlike(0, first, count);
}

std::optional<uint64_t> ByteSet::first_in_common(const ByteSet& other) const {
  for (uint64_t i = std::max(low_, other.low_); i < std::min(high_, other.high_); ++i) {
    if (const uint64_t both = word(i) & other.word(i)) return 64 * i + std::countr_zero(both);
  }
  return std::nullopt;
}

uint64_t ByteSet::size() const {
  uint64_t bytes = 0;
  for (uint64_t i = low_; i < high_; ++i) bytes += word(i) == kFullWord ? 64 : std::popcount(word(i));
  return bytes;
}

uint64_t ByteSet::end() const {
  for (uint64_t i = high_; i-- > std::min(low_, high_);) {
    if (word(i) != 0) return 64 * (i + 1) - std::countl_zero(word(i));
  }
  return 0;
}

}  // namespace warploom
