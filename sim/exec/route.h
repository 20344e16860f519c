// What is remembered of a memory instruction's last request. The next one usually has the same lanes, lying the same
// way in the same array, and then one comparison of vectors and one of bounds are all the checking that it needs.
#pragma once

#include "sim/exec/warp.h"

namespace warploom::exec {

struct AddressPattern : Spread {
  alignas(32) Lanes<int32_t> short_distances{};  // for addresses of 32 bits
  uint64_t odd_bits = 0;                         // every bit that is set in some lane's distance
  bool is_contiguous = false;
  // Of each eight lanes, all have one address, or each is just after the one before.
  static constexpr int kGroup = 8;
  bool is_in_repeats = false;
  bool is_in_runs = false;

  // Whether its own lanes' addresses lie this way.
  bool fits(const Warp& warp, Slot addresses) const {
    return addresses.lane_bytes == 8 ? fits(warp.lanes<uint64_t>(addresses), distances)
                                     : fits(warp.lanes<uint32_t>(addresses), short_distances);
  }

 private:
  template <typename Word, typename Distance>
  bool fits(const Lanes<Word>& addresses, const Lanes<Distance>& expected) const {
    const Word first = addresses[first_lane(lanes) % kWarpSize];
    const auto error = [&](int lane) { return Word(addresses[lane] - first) ^ Word(expected[lane]); };
    Word errors = 0;
    if (lanes == kAllLanes) {
      for (int lane = 0; lane < kWarpSize; ++lane) errors |= error(lane);
    } else {
      for (int lane = 0; lane < kWarpSize; ++lane) errors |= error(lane) & (0 - Word((lanes & kLaneBits[lane]) != 0));
    }
    return errors == 0;
  }
};

class Route {
 public:
  explicit Route(const MemorySite& site)
      : address_(site.address), only_(site.only), odd_bits_(site.bytes - 1), has_leader_(site.leader.has_value()) {}

  LaneMask lanes_of(const Warp& warp) const { return only_ ? warp.active & warp.mask(*only_) : warp.active; }

  const Access& last() const { return access_; }

  // For a request that lay wholly inside one area.
  void remember(const Warp& warp, const Access& access) {
    access_ = access;
    block_ = warp.block;
    serial_ = pattern().serial;
    first_lane_ = first_lane(access.lanes);
    to_origin_ = access.origin - warp.get(address_, first_lane_);
    least_origin_ = -pattern().lowest;
    leeway_ = access.area.bytes - (access.end() - access.first());
  }

  // The whole request, if it is sound and goes the same way. Otherwise null.
  const Access* retrace(const Warp& warp, LaneMask lanes) {
    if (warp.block != block_ || lanes != access_.lanes || pattern().serial != serial_) return nullptr;
    const uint64_t origin = warp.get(address_, first_lane_) + to_origin_;
    if (origin - least_origin_ > leeway_ || ((origin ^ access_.origin) & odd_bits_) != 0) return nullptr;
    if (!has_leader_ && !pattern().fits(warp, address_)) return nullptr;
    access_.origin = int64_t(origin);
    access_.warp = warp.number;
    access_.frame = warp.frame;
    if (access_.area.lane_stride != 0) access_.area.data = warp.local;
    return &access_;
  }

 private:
  const AddressPattern& pattern() const { return static_cast<const AddressPattern&>(*access_.spread); }

  Slot address_;
  std::optional<Slot> only_;
  uint32_t odd_bits_;  // of an address that is not aligned
  bool has_leader_;
  int first_lane_ = 0;
  const Block* block_ = nullptr;
  uint64_t serial_ = 0;
  uint64_t to_origin_ = 0;  // from the first lane's register
  uint64_t least_origin_ = 0;
  uint64_t leeway_ = 0;
  Access access_;
};

}  // namespace warploom::exec
