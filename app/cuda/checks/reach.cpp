#include "app/cuda/checks/reach.h"

#include "sim/core/bytes.h"

namespace warploom::runtime {
namespace {

constexpr int kRun = 32;

Extent in_common(const Bytes& a, const Bytes& b) {
  return {std::max(a.extent().first, b.extent().first), std::min(a.extent().end, b.extent().end)};
}

}  // namespace

Bytes Bytes::of(const Extent& extent, ByteSet set) {
  if (extent.empty() || !set.first_missing(extent.first, extent.end - extent.first)) return all_of(extent);
  Bytes bytes(extent, Known::set);
  bytes.set_ = std::move(set);
  return bytes;
}

uint32_t Bytes::bits_at(uint64_t first) const {
  const auto bits_of = [&](uint64_t from, uint64_t to) {
    const auto below = [&](uint64_t at) {
      return uint32_t(low_bits(UINT32_MAX, int(std::clamp(at, first, first + kRun) - first)));
    };
    return below(to) & ~below(from);
  };
  if (extent_.empty()) return 0;
  if (known_ == Known::set) return set_.bits_at(first, kRun);
  if (known_ == Known::all) return bits_of(extent_.first, extent_.end);
  return bits_of(extent_.first, extent_.first + 1) | bits_of(extent_.end - 1, extent_.end);
}

std::vector<Reach> reaches_of(const Device& device, Journal& journal) {
  std::vector<Reach> reaches;
  for (const auto& [i, use] : journal.uses) {
    if (i >= device.allocations().size() || !use.any() || !device.allocations()[i].is_live()) continue;
    Touched& touched = journal.touched[i];
    const auto known = [](const Extent& extent, ByteSet& set) {
      return set.capacity() == 0 ? Bytes::ends_of(extent) : Bytes::of(extent, std::move(set));
    };
    const Extent atomic{touched.strong.first_present(0, touched.strong.capacity()).value_or(0), touched.strong.end()};
    reaches.push_back({device.allocations()[i].address, known(use.read, touched.read),
                       known(use.written, touched.written), known(atomic, touched.strong), use.is_sampled});
  }
  return reaches;
}

Bytes bytes_in(const End& end) {
  if (end.span() == end.bytes()) return Bytes::all_of(end.extent());
  ByteSet rows(end.buffer->bytes);
  for (uint64_t row = 0; row < end.row_count(); ++row) rows.add(end.offset_of_row(row), end.size.width);
  return Bytes::of(end.extent(), std::move(rows));
}

void for_each_clash(const Reach& a, const Reach& b, const std::function<bool(const Clash&)>& visit) {
  Extent where;
  for (const auto& [one, other] : {std::pair(&a.written, &b.written), {&a.written, &b.read}, {&a.read, &b.written}}) {
    if (const Extent both = in_common(*one, *other); !both.empty()) where.add(both);
  }
  for (uint64_t at = where.first; at < where.end; at += kRun) {
    const uint32_t written = b.written.bits_at(at);
    uint32_t bytes = (a.written.bits_at(at) & (written | b.read.bits_at(at))) | (a.read.bits_at(at) & written);
    if (bytes != 0) bytes &= ~(a.atomic.bits_at(at) & b.atomic.bits_at(at));
    if (bytes != 0 && !visit({at, bytes})) return;
  }
}

bool signals(const Reach& from, const Reach& to) {
  const Extent both = in_common(from.atomic, to.atomic);
  for (uint64_t at = both.first; at < both.end; at += kRun) {
    if ((from.atomic.bits_at(at) & from.written.bits_at(at) & to.atomic.bits_at(at) & to.read.bits_at(at)) != 0)
      return true;
  }
  return false;
}

}  // namespace warploom::runtime
