// What one launch did to the device's memory, for a caller that has no copy of the launch's inputs:
// which bytes it reached, and what the written ones held before.
#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <vector>

#include "sim/device/by_allocation.h"
#include "sim/device/device.h"

namespace warploom {

// The shortest run of bytes that covers all that were added.
struct Extent {
  uint64_t first = UINT64_MAX;
  uint64_t end = 0;

  bool empty() const { return first >= end; }
  bool covers(const Extent& other) const { return other.empty() || (first <= other.first && other.end <= end); }
  void add(const Extent& other) { *this = {std::min(first, other.first), std::max(end, other.end)}; }
};

struct Use {
  Extent read;     // by loads and atomics
  Extent stored;   // by plain stores
  Extent written;  // by stores and atomics
  bool is_sampled = false;
  int reader = -1;  // the first PTX instruction to read it, and to write it
  int writer = -1;

  bool any() const { return is_sampled || !read.empty() || !written.empty(); }
  void add(const Use& other);
};

// Exactly which bytes of one allocation a launch reached.
struct Touched {
  ByteSet read;
  ByteSet written;
  ByteSet strong;  // those of both that an atomic or a volatile access reached

  void add(const Touched& other) { read.add(other.read), written.add(other.written), strong.add(other.strong); }
};

// Where one instruction went in memory that has rows.
struct RowUse {
  Extent bytes;
  uint64_t widest = 0;  // how far from the start of a row

  void add(const RowUse& other) { bytes.add(other.bytes), widest = std::max(widest, other.widest); }
};
using RowUses = std::map<std::pair<size_t, int>, RowUse>;  // by allocation and instruction

class Journal {
 public:
  explicit Journal(const Device& device) : device_(device), saved_(device.allocations().size()) {}

  // Any host thread calls this just before it writes. Returns what is now safe, which may be more.
  Extent save(size_t allocation, const Extent& extent);
  // Turns an allocation's present bytes, or a copy of them, into those from before the launch.
  void wind_back(size_t allocation, std::span<std::byte> bytes) const;
  void undo() const;
  // Shows some of an allocation's bytes as they were before the launch, piece by piece.
  void look_back(size_t allocation, const Extent& extent,
                 const std::function<void(std::span<const std::byte>)>& visit) const;

  std::map<size_t, Use> uses;  // by allocation, once the launch has run
  // The same to the byte, from a checked launch. Since that costs time, it leaves out allocations that are only read,
  // unless every byte is wanted.
  bool wants_every_byte = false;
  std::map<size_t, Touched> touched;
  std::map<size_t, uint64_t> pitches;  // of the allocations whose rows are to be watched
  RowUses row_uses;

 private:
  struct Chunk {
    std::once_flag once;
    std::vector<std::byte> bytes;
  };
  struct Saved {
    std::once_flag once;
    std::vector<Chunk> chunks;
  };

  const Device& device_;
  std::vector<Saved> saved_;
};

}  // namespace warploom
