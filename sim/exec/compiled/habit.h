// A batch of loads that keeps doing what observers have already heard of. Such requests are only counted, and are told
// all together later.
#pragma once

#include "sim/exec/route.h"

namespace warploom::exec {

struct Batch;

class Habit {
 public:
  Habit(const Program& program, const Batch& batch);

  // The batch's first request, if all of them are sound and no one needs to hear of them. Otherwise null.
  const Access* recognise(const Warp& warp, LaneMask lanes, uint64_t round) {
    if (warp.block != block_ || lanes != first_.lanes || first_.spread->serial != spread_.serial ||
        round > last_round_ || warp.block->audience.of_accesses_to(first_.area.space) != listeners_)
      return nullptr;
    const uint64_t origin = warp.get(address_, first_lane(lanes)) + to_origin_;
    if (origin - least_origin_ > leeway_ || !has_lane(heard_, place_in_sector(origin))) return nullptr;
    if (!has_leader_ && !static_cast<const AddressPattern*>(first_.spread)->fits(warp, address_)) return nullptr;
    first_.origin = int64_t(origin);
    return &first_;
  }

  // For the one that has just been recognised.
  void count() {
    ++untold_[place_in_sector(first_.origin)];
    origins_.add({uint64_t(first_.origin), uint64_t(first_.origin) + 1});
  }

  // Observers have just been told of the requests that the batch's routes hold.
  void learn(const Warp& warp);
  void tell_untold(const Context& context);

 private:
  static constexpr int kSectorBytes = 32;
  static int place_in_sector(uint64_t origin) { return int(origin % kSectorBytes); }

  void start_afresh(const Warp& warp, const Access& first);

  const Block* block_ = nullptr;
  Slot address_;
  bool has_leader_;
  uint32_t listeners_ = 0;
  uint32_t heard_ = 0;  // a bit for each place in a sector
  uint64_t last_round_ = 0;
  uint64_t to_origin_ = 0;  // from the first lane's register
  uint64_t least_origin_ = 0;
  uint64_t leeway_ = 0;
  Access first_;
  Extent origins_;
  std::array<uint64_t, kSectorBytes> untold_{};
  Spread spread_;  // as it was, since the site's own may have changed by the time that they are told
  const Batch& batch_;
};

}  // namespace warploom::exec
