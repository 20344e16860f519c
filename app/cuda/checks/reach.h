// Which bytes a piece of work reached, and where two pieces clash.
#pragma once

#include "app/cuda/end.h"

#include <functional>

namespace warploom::runtime {

// Some bytes of one allocation.
class Bytes {
 public:
  Bytes() = default;
  static Bytes all_of(const Extent& extent) { return {extent, Known::all}; }
  static Bytes ends_of(const Extent& extent) { return {extent, Known::ends}; }
  static Bytes of(const Extent& extent, ByteSet set);

  const Extent& extent() const { return extent_; }
  bool is_all_of(const Extent& extent) const { return known_ == Known::all && extent_.covers(extent); }
  // A bit for each of 32 bytes.
  uint32_t bits_at(uint64_t first) const;
  uint64_t weight() const { return known_ == Known::set ? (extent_.end - extent_.first) / 8 : 0; }

 private:
  enum class Known : uint8_t { all, ends, set };
  Bytes(const Extent& extent, Known known) : extent_(extent), known_(known) {}

  Extent extent_;
  Known known_ = Known::all;
  ByteSet set_;
};

// What one piece of work did to one allocation.
struct Reach {
  Address allocation = 0;
  Bytes read;
  Bytes written;
  Bytes atomic;
  bool is_sampled = false;  // a texture read some bytes, but it is not known which
};

// Takes the exact bytes out of the journal, where it has them.
std::vector<Reach> reaches_of(const Device& device, Journal& journal);
Bytes bytes_in(const End& end);

// Calls `visit` with each run of 32 bytes in which one writes what the other reads or writes, and not both atomically.
// It stops when that returns false.
struct Clash {
  uint64_t first;
  uint32_t bytes;  // a bit for each
};
void for_each_clash(const Reach& a, const Reach& b, const std::function<bool(const Clash&)>& visit);
// One wrote atomically what the other read so.
bool signals(const Reach& from, const Reach& to);

}  // namespace warploom::runtime
