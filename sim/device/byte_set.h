// Some of an allocation's bytes: a bit for each. It costs memory only where bits are set.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/os/pages.h"

namespace warploom {

class ByteSet {
 public:
  ByteSet() = default;
  explicit ByteSet(uint64_t capacity) : capacity_(capacity) {}

  uint64_t capacity() const { return capacity_; }

  // Ranges must lie within the capacity, and two sets that meet must have the same.
  void add(uint64_t first, uint64_t count);
  void remove(uint64_t first, uint64_t count);
  void add(const ByteSet& other);
  void clear();

  // A bit for each of up to 32 bytes.
  uint32_t bits_at(uint64_t first, int count) const;
  std::optional<uint64_t> first_missing(uint64_t first, uint64_t count) const;
  std::optional<uint64_t> first_present(uint64_t first, uint64_t count) const;
  std::optional<uint64_t> first_in_common(const ByteSet& other) const;
  uint64_t size() const;
  uint64_t end() const;  // just past the last byte that it has

 private:
  uint64_t word(uint64_t index) const { return index >= low_ && index < high_ ? words_.as<uint64_t>()[index] : 0; }
  std::optional<uint64_t> first_unlike(uint64_t background, uint64_t first, uint64_t count) const;

  uint64_t capacity_ = 0;
  Pages words_;
  uint64_t low_ = UINT64_MAX;  // the words outside these two are zero
  uint64_t high_ = 0;
};

}  // namespace warploom
