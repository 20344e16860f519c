// Each slice of L2 has one unit for atomics. Those that queue for it make a jam, which holds up whatever else comes to
// that slice, and nothing that goes to another.
#pragma once

#include "sim/timing/l2_map.h"

namespace warploom::timing {

class AtomicUnits {
 public:
  // The `sms` that are timed are `share` of the launch's.
  AtomicUnits(const Profile& gpu, int sms, double share)
      : gpu_(gpu), sms_(sms), share_(share), units_(gpu.l2_slices, 1), jams_(gpu.l2_slices) {}

  struct Atomic {
    int sm;
    int side;  // the SM's
    Line line;
    L2Map::Place place;
    double cycles_to_repeat;  // if the unit has just had its sector
  };
  // Returns when it is done.
  double serve(double now, const Atomic& atomic);

  double jammed_until(uint64_t slice) const { return jams_[slice % jams_.size()]; }
  double busy() const { return units_.busy(); }

 private:
  struct Unit : Server {
    Line last{};
  };
  struct Sharers {
    uint64_t line = 0;
    uint64_t sms = 0;  // a bit for each
  };

  bool is_for_all_sms(const Atomic& atomic);

  const Profile& gpu_;
  int sms_;
  double share_;
  Pool<Unit> units_;
  std::vector<double> jams_;      // by slice: when it is clear again
  std::vector<Sharers> sharers_;  // by a hash of the line
};

}  // namespace warploom::timing
